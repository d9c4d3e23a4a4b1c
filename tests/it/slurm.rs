//! `examples/slurm/submit.sh`, against an `sbatch` that runs its jobs at once and passes them no environment.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use crate::support::{Folder, firemaze, in_repository};

const SBATCH: &str = r#"#!/bin/sh
cat > job && chmod +x job
case "$*" in
    *--array=0-1*) for task in 0 1; do env -i SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_ON_NODE=3 ./job >&2 || exit; done ;;
    *) env -i ./job >&2 || exit ;;
esac
echo 7"#;

/// Submits a sweep of these settings in two shards, with `bots` as `BOTS`.
fn submit(folder: &Folder, settings: &str, bots: &str) {
    let libraries = std::env::var("QEMU_LD_PREFIX").unwrap_or_default();
    let run = format!(
        "QEMU_LD_PREFIX='{libraries}' exec {}",
        shell_words::join(firemaze())
    );
    for (name, script) in [
        ("bin/sbatch", SBATCH.into()),
        (
            "bin/firemaze",
            format!("#!/bin/sh\necho \"$*\" >> calls\n{run} \"$@\""),
        ),
    ] {
        folder.write(name, script);
        fs::set_permissions(folder.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    folder.write("my $weep.toml", settings);
    let output = Command::new("bash")
        .arg(in_repository("examples/slurm/submit.sh"))
        .args(["my $weep.toml", "2", "it's `out`"])
        .env(
            "PATH",
            format!(
                "{}:{}",
                folder.path("bin").display(),
                std::env::var("PATH").unwrap()
            ),
        )
        .env("BOTS", bots)
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_tournament_can_be_submitted() {
    let folder = Folder::new();
    crate::tournament::enter(&folder, "walker", crate::tournament::WALK);
    folder.write("map.txt", crate::tournament::MAP);
    submit(
        &folder,
        "map = 'map.txt'\nfires = 4\nq = 0\nseed = 1",
        "bots",
    );
    assert!(
        folder
            .read("it's `out`/merged/leaderboard.csv")
            .contains("1,walker,1.0,")
    );
}

#[test]
fn jobs_need_no_environment_and_use_the_cores_that_they_are_given() {
    let folder = Folder::new();
    submit(&folder, "dim = 8\nmazes = 2\nq = 0.3", "");
    assert_eq!(
        (
            folder.trials("it's `out`/merged").len(),
            folder.read("calls").matches("--threads 3").count()
        ),
        (80, 2)
    );
}
