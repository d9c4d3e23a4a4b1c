//! Every parser gives back what was written, and never panics.

use std::sync::Arc;

use firemaze::{
    lab::{BotCommand, DimList, Shard},
    sim::{Format, Source, Trial, TrialCoder},
    strategy::{Budget, Entrant},
    world::{
        Cell, Ends, Ground, Layout, Map, Maze, ProbabilityList, Query, Recipe, Scenario, Seed, Size,
    },
};
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::support::{cases, chance};

fn any_map() -> impl Strategy<Value = Map> {
    (2..14u32, 1..14u32, vec(0..7u8, 196), any::<[Index; 2]>()).prop_map(
        |(width, height, kinds, [start, goal])| {
            let mut map = Map::from(Maze::filled(Size::new(width, height), Ground::Floor));
            let size = map.maze.size();
            let start = start.index(map.maze.size().area());
            let ends = [
                start,
                (start + 1 + goal.index(size.area() - 1)) % size.area(),
            ]
            .map(|index| size.cell(index));
            [map.maze.start, map.maze.goal] = ends;
            for (cell, kind) in size
                .cells()
                .zip(kinds)
                .filter(|(cell, _)| !ends.contains(cell))
            {
                match kind {
                    0 | 1 => map.maze.set(cell, Ground::Wall),
                    2 => map.maze.set(cell, Ground::Trap),
                    3 => map.fires.push(cell),
                    _ => {}
                }
            }
            map
        },
    )
}

fn any_chance() -> impl Strategy<Value = firemaze::world::Probability> {
    prop_oneof![
        (0..=100u8).prop_map(|percent| f64::from(percent) / 100.0),
        0.0..=1.0,
        Just(5e-324)
    ]
    .prop_map(chance)
}

fn any_trial() -> impl Strategy<Value = Trial> {
    let layout = prop::sample::select(Layout::all().collect::<Vec<_>>());
    let ends = prop::sample::select(vec![Ends::Corners, Ends::Random]);
    let recipe = (any::<u32>(), any_chance(), any_chance(), layout, ends).prop_map(
        |(dim, p, traps, layout, ends)| {
            Source::Generated(Recipe {
                dim,
                p,
                traps,
                layout,
                ends,
            })
        },
    );
    let source = prop_oneof![recipe, any_map().prop_map(|map| Source::Map(Arc::new(map)))];
    let format = prop::sample::select(vec![Format::V1, Format::V2]);
    (
        source,
        any_chance(),
        any::<[u64; 3]>(),
        any::<Option<u32>>(),
        format,
    )
        .prop_map(|(source, q, [seed, maze, fire], max_steps, format)| Trial {
            source,
            q,
            seed: Seed(seed),
            maze,
            fire,
            max_steps,
            format,
        })
}

/// The ways in which people save and type a text file.
pub fn variants(clean: &str) -> Vec<String> {
    let each_line =
        |change: &dyn Fn(&str) -> String| clean.lines().map(|line| change(line) + "\n").collect();
    vec![
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{clean}"),
        clean.trim_end().into(),
        format!("\n \n{clean}\n\t\n"),
        each_line(&|line| format!("{line}  ")),
        each_line(&|line| format!("\t  {line}")),
        clean.to_lowercase(),
    ]
}

/// Valid input with a few characters inserted, removed or replaced, which gets deeper than noise does.
pub fn damaged(valid: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        "[-0-9 .,:eE\"\\\\{}\n\r\t#SGF@=/]{0,3}",
        ".",
        Just("99999999999999999999".to_owned()),
        Just("NaN".to_owned())
    ];
    (valid, vec((any::<Index>(), 0..4usize, piece), 0..4)).prop_map(|(text, edits)| {
        let mut letters: Vec<_> = text.chars().collect();
        for (at, removed, inserted) in edits {
            let at = at.index(letters.len() + 1);
            letters.splice(at..letters.len().min(at + removed), inserted.chars());
        }
        letters.into_iter().collect()
    })
}

const MOVING_AI: &str = "type octile\nheight 2\nwidth 5\nmap\n@.GS.\nTOW..\n";
const SCENARIO: &str = "version 1\n0\tmaps/my map.map\t5\t2\t1\t0\t4\t1\t3.41\n";

proptest! {
    #![proptest_config(cases(500))]

    #[test]
    fn maps_survive_any_ordinary_way_of_saving(map in any_map()) {
        let clean = map.to_string();
        let spaced = clean.chars().flat_map(|mark| [mark, ' ']).collect();
        for text in variants(&clean).into_iter().chain([clean, spaced]) {
            prop_assert_eq!(&text.parse::<Map>()?, &map, "{:?}", text);
        }
    }

    #[test]
    fn scenarios_come_back(ends in vec([0..9u32, 0..7, 0..9, 0..7], 1..6)) {
        let rows: String = ends.iter().map(|[a, b, c, d]| format!("0\tx.map\t9\t7\t{a}\t{b}\t{c}\t{d}\t0\n")).collect();
        let queries = Scenario(ends.iter().map(|&[a, b, c, d]| Query { from: Cell::new(a, b), to: Cell::new(c, d) }).collect());
        for text in variants(&format!("version 1\n{rows}")).into_iter().chain([format!("version 1.0\n{}", rows.replace('\t', " "))]) {
            prop_assert_eq!(&Scenario::parse(&text, Size::new(9, 7))?, &queries);
        }
    }

    #[test]
    fn lists_come_back(values in vec(any_chance(), 1..9)) {
        let list = ProbabilityList::new(values).unwrap();
        prop_assert_eq!(list.to_string().parse(), Ok(list));
    }

    #[test]
    fn ranges_include_both_ends_and_print_cleanly(from in 0..500u32, step in 1..50u32, steps in 0..10u32) {
        let text = |thousandths: u32| (f64::from(thousandths) / 1000.0).to_string();
        let list: ProbabilityList = format!("{}:{}:{}", text(from), text(from + step * steps), text(step)).parse().unwrap();
        prop_assert_eq!(list.to_string(), (0..=steps).map(|index| text(from + step * index)).collect::<Vec<_>>().join(","));
    }

    #[test]
    fn codes_come_back_however_they_are_typed(trial in any_trial()) {
        let code = TrialCoder::complete(&trial.source).encode(&trial);
        for typed in [code.to_lowercase(), format!(" {code}\n"), code.replace('0', "O"), format!("{} {}", &code[..9], &code[9..])] {
            prop_assert_eq!(TrialCoder::decode(&typed, None), Ok(trial.clone()));
        }
    }

    #[test]
    fn damaged_maps_are_read_whole_or_refused_with_a_place(text in damaged(prop_oneof![any_map().prop_map(|map| map.to_string()), Just(MOVING_AI.into())])) {
        match text.parse::<Map>() {
            Ok(map) => prop_assert_eq!(map.rows().map(|row| row.len()).sum::<usize>(), map.maze.size().area()),
            Err(error) => prop_assert!(error.line >= 1 && error.column >= 1),
        }
    }

    #[test]
    fn damaged_scenarios_stay_on_the_map(text in damaged(Just(SCENARIO.to_owned()))) {
        let size = Size::new(5, 2);
        prop_assert!(Scenario::parse(&text, size).iter().flat_map(|scenario| &scenario.0).all(|query| size.contains(query.from) && size.contains(query.to)));
    }

    #[test]
    fn damaged_lists_hold_only_rising_probabilities(text in damaged(Just("0.1,0.2:0.6:0.05,1".to_owned()))) {
        prop_assert!(text.parse::<ProbabilityList>().ok().is_none_or(|list| list.is_sorted_by(|a, b| a < b) && list.iter().all(|q| (0.0..=1.0).contains(&q.get()))));
    }

    #[test]
    fn damaged_codes_with_a_good_checksum_are_refused_or_stand_for_a_trial(trial in any_trial(), edits in vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut alphabet = data_encoding::Specification::new();
        alphabet.symbols = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".into();
        let alphabet = alphabet.encoding()?;
        let code = TrialCoder::complete(&trial.source).encode(&Trial { format: Format::V1, ..trial });
        let mut bytes = alphabet.decode(&code.as_bytes()[4..])?;
        bytes.truncate(bytes.len() - 2);
        edits.into_iter().for_each(|(at, byte)| *at.get_mut(&mut bytes) = byte);
        bytes.extend((crc32fast::hash(&bytes) as u16).to_le_bytes());
        if let Ok(other) = TrialCoder::decode(&format!("FM1-{}", alphabet.encode(&bytes)), None) {
            prop_assert_eq!(TrialCoder::decode(&TrialCoder::complete(&other.source).encode(&other), None).map(|again| again.seed), Ok(other.seed));
        }
    }

    #[test]
    fn damaged_words_never_panic(text in damaged(prop::sample::select(vec!["FM1-01J1W0000000003WBM", "flare:2.5s", "1/4", "10:50:10,7", "3,4", "me='a b' c"]).prop_map(String::from))) {
        let complaints = [
            TrialCoder::decode(&text, None).err().map(|error| error.to_string()),
            text.parse::<Entrant>().err().map(|error| error.to_string()),
            text.parse::<Budget>().err().map(|error| error.to_string()),
            text.parse::<DimList>().err().map(|error| error.to_string()),
            text.parse::<Shard>().err().map(|error| error.to_string()),
            text.parse::<Cell>().err().map(|error| error.to_string()),
            text.parse::<BotCommand>().err().map(|error| error.to_string()),
        ];
        prop_assert!(complaints.iter().flatten().all(|complaint| !complaint.is_empty()));
    }
}

#[test]
fn every_single_slip_in_a_code_is_caught() {
    let trial = crate::support::generated(100, 0.3, 0.35, 7);
    let code = TrialCoder::complete(&trial.source).encode(&trial);
    for (at, letter) in (0..code.len()).flat_map(|at| {
        "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
            .chars()
            .map(move |letter| (at, letter))
    }) {
        let slipped = format!("{}{letter}{}", &code[..at], &code[at + 1..]);
        assert_eq!(TrialCoder::decode(&slipped, None).is_ok(), slipped == code);
    }
}

#[test]
fn moving_ai_maps_are_read_in_all_their_forms() {
    let expected: Map = "#S...\n###.G".parse().unwrap();
    for text in variants(MOVING_AI).into_iter().chain([
        MOVING_AI.replace("type octile\n", ""),
        MOVING_AI.replace(' ', "\t"),
    ]) {
        assert_eq!(text.parse().as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn bad_maps_are_refused_with_their_cause_and_place() {
    for (text, line, column, cause) in [
        (" \n\n", 1, 1, "empty"),
        ("S..\n..\n..G", 2, 2, "has 2 cells"),
        ("\n  S.G\n  .s.", 3, 4, "second start"),
        ("SG\n.G", 2, 2, "second goal"),
        ("S.é\n..G", 1, 3, "unknown symbol `é`"),
        ("S.\n\n.G", 3, 2, "blank line"),
        ("#S .\n#.G#", 1, 3, "may be a slip"),
        ("..S", 1, 1, "same cell"),
        (
            "height 99999999999\nwidth 2\nmap\n..",
            1,
            8,
            "rows make it 1",
        ),
        ("height 1\nmap\n..", 1, 1, "no `width`"),
    ] {
        let error = text.parse::<Map>().unwrap_err();
        assert!(
            (error.line, error.column) == (line, column) && error.cause.contains(cause),
            "{text:?}: {error}"
        );
    }
}
