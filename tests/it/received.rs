//! Results and settings from somebody else run no command unannounced, and print only text.

use crate::{
    support::Folder,
    tournament::{MAP, WALK, enter, take_started},
};

const THEIRS: &str = "map = 'map.txt'\nfires = 3\nq = 0.5\nbots = ['theirs=sh bots/theirs.sh']";

fn create_config() -> Folder {
    let directory = Folder::new();
    directory.write("map.txt", MAP);
    directory.write("theirs.toml", THEIRS);
    directory.write("starts", "");
    enter(&directory, "theirs.sh", WALK);
    directory
}

#[test]
fn strategies_on_the_command_line_override_the_bots_of_a_file() {
    let directory = create_config();
    let (_, messages) = directory.outputs(
        "batch --config theirs.toml --strategies replan --out out",
        0,
    );
    assert!(take_started(&directory).is_empty() && !messages.contains("theirs.sh"));
    assert!(
        directory
            .trials("out")
            .iter()
            .all(|row| row["strategy"] == "replan")
    );
}

#[test]
fn a_command_from_a_file_is_printed() {
    for flags in ["", "--strategies replan,theirs"] {
        let directory = create_config();
        let (_, messages) =
            directory.outputs(&format!("batch --config theirs.toml {flags} --out out"), 0);
        assert!(
            messages.starts_with(
                "Running a command from theirs.toml: --bot \"theirs=sh bots/theirs.sh\"\n"
            ),
            "{messages}"
        );
        assert_eq!(take_started(&directory), ["theirs.sh"]);
    }
}

#[test]
fn reading_results_runs_no_bot() {
    let directory = create_config();
    enter(&directory, "theirs.sh", "moves=W");
    directory.run("batch --config theirs.toml --out out");
    take_started(&directory);
    for line in [
        "plot out",
        "merge out --out merged",
        "losses merged --strategy theirs",
    ] {
        directory.run(line);
    }
    assert!(take_started(&directory).is_empty());
}

#[test]
fn control_characters_in_paths_never_reach_the_terminal() {
    let directory = create_config();
    let name = "a\u{1b}[2J\u{9b}'b";
    enter(&directory, &format!("../{name}/crasher.sh"), "exit 1");
    let bot = shell_words::quote(&format!("mine=sh \"{name}/crasher.sh\"")).into_owned();
    let name = shell_words::quote(name);
    let mut printed = String::new();
    for (line, status) in [
        (
            format!("batch --config theirs.toml --bot {bot} --out {name}/out"),
            0,
        ),
        (format!("losses {name}/out --strategy mine"), 0),
        (
            format!("batch --config {name}/out/sweep.toml --out again"),
            0,
        ),
        (
            format!("tournament {name} --map {name}/out/map.txt --fires 1 --out class"),
            0,
        ),
        (format!("solve --map {name}/absent"), 1),
    ] {
        let (output, messages) = directory.outputs(&line, status);
        printed += &(output + &messages);
    }
    assert!(
        !printed.contains(|character: char| character.is_control() && character != '\n'),
        "{printed:?}"
    );

    // The printed command still names the same file.
    let command = printed
        .lines()
        .find(|line| line.starts_with("   firemaze watch"))
        .unwrap();
    let script = command.replace(
        "firemaze watch",
        &(crate::support::firemaze().join(" ") + " render"),
    ) + " --out race.svg";
    take_started(&directory);
    let mut shell = std::process::Command::new("bash");
    assert!(
        shell
            .args(["-c", &script])
            .current_dir(directory.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
    assert!(take_started(&directory).contains(&"crasher.sh".into()));
}
