//! Jobs in web workers. A job goes there as JSON, its outputs come back as JSON, and cancelling ends the worker.

use std::{
    any::type_name, cell::RefCell, collections::HashMap, sync::mpsc::Sender, time::Duration,
};

use anyhow::{Result, anyhow};
use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{host, sweep::PlaySweep};
use crate::{
    game::{
        driver::{Prepare, PreparedTrial},
        platform::Job,
        play::{AskEmber, Deal, ReviewGame},
        search::Compare,
        watch::{DrawRace, FindUpset},
    },
    sim::{
        Agent, Answer, Fate, Intent, LastInsight, Planner, SimPlugin, ThinkingTime, TickSchedule,
        plan_ahead, start_trial,
    },
    strategy::{Decision, Entrant, Insight},
    task::{Control, Task},
};

/// Work that may have many outputs.
pub(super) trait Stream: Serialize + DeserializeOwned {
    type Item: Serialize + DeserializeOwned + Send + 'static;

    fn run(self, send: &mut dyn FnMut(Self::Item)) -> Result<()>;
}

impl<J: Job> Stream for J {
    type Item = J::Output;

    fn run(self, send: &mut dyn FnMut(J::Output)) -> Result<()> {
        Job::run(self, &Control::default()).map(send)
    }
}

/// An output as JSON, or why the worker broke off.
type Message<'a> = Result<&'a str, String>;

/// The page's end of a job.
struct Listener {
    control: Control,
    receive: Box<dyn Fn(Message)>,
}

#[derive(Default)]
struct Listeners {
    by_id: HashMap<u32, Listener>,
    last_id: u32,
}

thread_local! {
    static LISTENERS: RefCell<Listeners> = RefCell::default();
}

pub(in crate::game) fn start<J: Job>(job: J) -> Task<Result<J::Output>> {
    stream(&job)
}

/// The task gives each output in turn.
pub(super) fn stream<S: Stream>(job: &S) -> Task<Result<S::Item>> {
    let control = Control::default();
    let (sender, task) = Task::channel(control.clone());
    let text = serde_json::to_string(job).expect("plain data");
    LISTENERS.with_borrow_mut(|listeners| {
        listeners.last_id += 1;
        let receive = Box::new(move |output: Message| pass_on(output, &sender));
        listeners
            .by_id
            .insert(listeners.last_id, Listener { control, receive });
        host::start_job(listeners.last_id, type_name::<S>(), &text);
    });
    task
}

fn pass_on<T: DeserializeOwned>(output: Message, sender: &Sender<Result<T>>) {
    let parse = |text| serde_json::from_str(text).unwrap_or_else(|error| Err(error.to_string()));
    let _ = sender.send(
        output
            .and_then(parse)
            .map_err(|cause: String| anyhow!(cause)),
    );
}

pub(super) fn deliver(id: u32, output: &str) {
    LISTENERS.with_borrow(|listeners| {
        if let Some(listener) = listeners.by_id.get(&id) {
            (listener.receive)(Ok(output));
        }
    });
}

pub(super) fn finish(id: u32, cause: Option<String>) {
    let listener = LISTENERS.with_borrow_mut(|listeners| listeners.by_id.remove(&id));
    if let Some((listener, cause)) = listener.zip(cause) {
        (listener.receive)(Err(format!(
            "the work broke off, perhaps for lack of memory: {cause}"
        )));
    }
}

pub(super) fn stop_cancelled() {
    LISTENERS.with_borrow_mut(|listeners| {
        let cancelled = listeners
            .by_id
            .extract_if(|_, listener| listener.control.check().is_err());
        cancelled.for_each(|(id, _)| host::stop_job(id));
    });
}

/// In a worker.
pub(super) fn run_job(kind: &str, job: &str) {
    let kinds = [
        run_if::<AskEmber>,
        run_if::<Compare>,
        run_if::<Deal>,
        run_if::<DrawRace>,
        run_if::<FindUpset>,
        run_if::<PlaySweep>,
        run_if::<Prepare>,
        run_if::<ReviewGame>,
        run_if::<Think>,
    ];
    assert!(
        kinds.iter().any(|run| run(kind, job)),
        "{kind} is not listed"
    );
}

/// Says whether the job is of this kind.
fn run_if<S: Stream>(kind: &str, job: &str) -> bool {
    if kind != type_name::<S>() {
        return false;
    }
    let post = |output: Result<S::Item, String>| {
        host::post_output(&serde_json::to_string(&output).expect("plain data"))
    };
    let job = serde_json::from_str::<S>(job).map_err(anyhow::Error::from);
    if let Err(error) = job.and_then(|job| job.run(&mut |item| post(Ok(item)))) {
        post(Err(format!("{error:#}")));
    }
    true
}

/// Racers do not affect each other, so each can play the whole trial ahead by itself.
#[derive(Serialize, Deserialize)]
struct Think {
    racer: Entrant,
    prepared: PreparedTrial,
}

impl Stream for Think {
    type Item = Answer;

    fn run(self, send: &mut dyn FnMut(Answer)) -> Result<()> {
        let mut app = App::new();
        let world = app.add_plugins(SimPlugin).world_mut();
        let name = Name::new(self.racer.name().to_owned());
        let agent = world
            .spawn((Agent, name, Planner::background(&self.racer)))
            .id();
        start_trial(world, &self.prepared.maze, &self.prepared.trial);
        let mut parts = world.query::<(&Fate, &Intent, &LastInsight, &ThinkingTime)>();
        let mut reported = Duration::ZERO;
        loop {
            plan_ahead(world);
            let (fate, intent, insight, thinking) = parts.get(world, agent)?;
            let Some(decision) = intent.0.clone().filter(|_| fate.is_none()) else {
                return Ok(());
            };
            send(Answer {
                decision,
                insight: Insight::clone(insight),
                time: **thinking - std::mem::replace(&mut reported, **thinking),
            });
            world.run_schedule(TickSchedule);
        }
    }
}

/// A planner that thinks off the frame.
pub(in crate::game) fn planner(racer: &Entrant, prepared: &PreparedTrial) -> Planner {
    let mut answers = stream(&Think {
        racer: racer.clone(),
        prepared: prepared.clone(),
    })
    .until_dropped();
    Planner::relayed(move || {
        let answer = answers
            .wait(Duration::ZERO)?
            .unwrap_or_else(|panicked| Err(panicked.into()));
        Some(answer.unwrap_or_else(|error| Answer {
            decision: Decision::Abort(error.to_string()),
            insight: Insight::default(),
            time: Duration::ZERO,
        }))
    })
}
