//! Many environments that step together, for `gymnasium.make_vec`.

use std::num::NonZero;

use itertools::izip;
use numpy::{PyArray1, PyArray2, PyArray3, PyArray4, PyArrayMethods, PyReadonlyArray1};
use pyo3::{prelude::*, types::PyDict};
use rand::Rng;

use super::{
    action::{ACTIONS, Action},
    environment::{Environment, Report},
    error::{Error, parse, value_error},
    group::{Autoreset, Group, Member, Reset},
    info::info,
    render,
    settings::Settings,
    workers::Workers,
};
use crate::{sim::Simulation, strategy::Entrant, world::Seed};

#[pyclass(module = "firemaze._native")]
pub(super) struct Vector {
    /// All but the last are full.
    groups: Vec<Group>,
    count: usize,
    settings: Settings,
    autoreset: Autoreset,
    workers: Workers,
}

/// The observations, action masks and ticks.
type Observations<'py> = (
    Bound<'py, PyArray4<u8>>,
    Bound<'py, PyArray2<i8>>,
    Bound<'py, PyArray1<i64>>,
);

/// The rewards, `terminated` and `truncated`.
type Results<'py> = (
    Bound<'py, PyArray1<f64>>,
    Bound<'py, PyArray1<bool>>,
    Bound<'py, PyArray1<bool>>,
);

/// Which environment's episode ended, its last `info`, and its last observation if that was replaced.
type Ended<'py> = (usize, Bound<'py, PyDict>, Option<Bound<'py, PyArray3<u8>>>);

#[pymethods]
impl Vector {
    #[new]
    fn new(
        py: Python,
        settings: &Settings,
        secret: u64,
        keeps_trails: bool,
        count: NonZero<usize>,
        threads: Option<NonZero<usize>>,
        autoreset: &str,
    ) -> PyResult<Self> {
        let autoreset = autoreset.parse().map_err(value_error)?;
        settings.check_room(count.get())?;
        let mut stream = Seed(secret).successor_stream();
        let secrets: Vec<_> = (0..count.get()).map(|_| Seed(stream.next_u64())).collect();
        let groups = secrets
            .chunks(Group::capacity(settings))
            .map(|secrets| Group::new(settings, secrets, keeps_trails));
        Ok(Self {
            groups: py.detach(|| groups.collect()),
            count: count.get(),
            settings: settings.clone(),
            autoreset,
            workers: Workers::new(threads),
        })
    }

    /// Resets the `chosen` environments, each with its seed if it has one.
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seeds: Vec<Option<Bound<PyAny>>>,
        chosen: Vec<bool>,
    ) -> PyResult<Observations<'py>> {
        self.check_count("seeds", seeds.len())?;
        self.check_count("values in `reset_mask`", chosen.len())?;
        let reset = |(seed, is_chosen): (Option<Bound<PyAny>>, bool)| match seed {
            _ if !is_chosen => Ok(Reset::Leave),
            None => Ok(Reset::Next),
            Some(seed) => parse(&seed).map(Reset::To),
        };
        let resets = seeds.into_iter().zip(chosen).map(reset);
        self.observe_after(py, &resets.collect::<PyResult<Vec<_>>>()?, Group::reset)
    }

    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<i64>,
    ) -> PyResult<(Observations<'py>, Results<'py>, Vec<Ended<'py>>)> {
        // Everything is checked first, so that a refused step moves nobody.
        let numbers = actions.as_slice()?;
        self.check_count("actions", numbers.len())?;
        let actions = numbers.iter().map(|&number| Action::from_number(number));
        let actions: Vec<_> = actions.collect::<PyResult<_>>()?;
        let autoreset = self.autoreset;
        for Member { environment, .. } in self.members() {
            if autoreset == Autoreset::Disabled || !environment.has_ended() {
                environment.check_in_play()?;
            }
        }

        let observations = self.observe_after(py, &actions, |group, actions, planes| {
            group.step(actions, autoreset, planes)
        })?;
        let reports: Vec<_> = self.members().map(Member::report_of_step).collect();
        let reports = || reports.iter().copied();
        let results = (
            PyArray1::from_iter(py, reports().map(Report::reward)),
            PyArray1::from_iter(py, reports().map(Report::is_terminated)),
            PyArray1::from_iter(py, reports().map(Report::is_truncated)),
        );
        Ok((observations, results, self.ended(py)?))
    }

    fn masks(&self) -> PyResult<Vec<[i8; ACTIONS]>> {
        self.of_each(|environment, simulation| Ok(Action::mask(&environment.seen(simulation)?)))
    }

    /// An environment whose episode has ended gets a wait.
    fn advise<'py>(
        &mut self,
        py: Python<'py>,
        strategy: &str,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let teacher: Entrant = strategy.parse().map_err(value_error)?;
        let is_known = |member: &Member| member.environment.teachers.has(&teacher);
        if !self.members().any(is_known) {
            self.settings.check_room_for(&teacher, self.count)?;
        }
        let mut actions = vec![Action::WAIT; self.count];
        let members = self.groups.iter_mut().flat_map(|group| {
            let simulation = &group.simulation;
            let members = group.members.iter_mut();
            members.map(move |member| (&mut member.environment, simulation))
        });
        let jobs = members.zip(&mut actions);
        let jobs = jobs
            .filter(|((environment, _), _)| !environment.has_ended())
            .collect();
        py.detach(|| {
            self.workers
                .run(jobs, |((environment, simulation), action)| {
                    *action = environment.advise(simulation, &teacher)?;
                    Ok(())
                })
        })?;
        Ok(PyArray1::from_iter(
            py,
            actions.into_iter().map(Action::number),
        ))
    }

    fn texts(&self) -> PyResult<Vec<String>> {
        self.of_each(|environment, simulation| Ok(render::text(environment, simulation)?))
    }

    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyArray3<u8>>>> {
        self.of_each(|environment, simulation| render::pixels(py, environment, simulation))
    }
}

impl Vector {
    fn members(&self) -> impl Iterator<Item = &Member> {
        self.groups.iter().flat_map(|group| &group.members)
    }

    fn of_each<T>(
        &self,
        ask: impl Fn(&Environment, &Simulation) -> PyResult<T>,
    ) -> PyResult<Vec<T>> {
        let mut answers = Vec::with_capacity(self.count);
        for group in &self.groups {
            for member in &group.members {
                answers.push(ask(&member.environment, &group.simulation)?);
            }
        }
        Ok(answers)
    }

    fn check_count(&self, things: &str, given: usize) -> PyResult<()> {
        match self.count {
            count if count == given => Ok(()),
            count => Err(value_error(format!(
                "there are {count} environments, but {given} {things}"
            ))),
        }
    }

    /// Has each group do `work` without the GIL, on its share of the inputs and of the observations.
    fn observe_after<'py, Input: Sync>(
        &mut self,
        py: Python<'py>,
        inputs: &[Input],
        work: impl Fn(&mut Group, &[Input], &mut [u8]) -> Result<(), Error> + Sync,
    ) -> PyResult<Observations<'py>> {
        let capacity = Group::capacity(&self.settings);
        let planes = self.settings.planes();
        let [depth, height, width] = planes.shape();
        let observations = PyArray4::zeros(py, [self.count, depth, height, width], false);
        let mut writable = observations.readwrite();
        let outputs = writable
            .as_slice_mut()?
            .chunks_mut(capacity * planes.bytes());
        let jobs = izip!(&mut self.groups, inputs.chunks(capacity), outputs).collect();
        py.detach(|| {
            self.workers
                .run(jobs, |(group, inputs, output)| work(group, inputs, output))
        })?;
        drop(writable);

        let reports = || self.members().map(|member| &member.report);
        let masks: Vec<_> = reports().map(|report| report.mask).collect();
        let masks =
            PyArray1::from_vec(py, masks.into_flattened()).reshape([self.count, ACTIONS])?;
        let ticks = PyArray1::from_iter(py, reports().map(|report| report.tick.into()));
        Ok((observations, masks, ticks))
    }

    fn ended<'py>(&self, py: Python<'py>) -> PyResult<Vec<Ended<'py>>> {
        let shape = self.settings.planes().shape();
        let mut ended = Vec::new();
        for (place, member) in self.members().enumerate() {
            let report = member.report_of_step();
            if report.ending.is_some() {
                let replaced = member.replaced.as_ref();
                let planes =
                    replaced.map(|(planes, _)| PyArray1::from_slice(py, planes).reshape(shape));
                ended.push((place, info(py, report)?, planes.transpose()?));
            }
        }
        Ok(ended)
    }
}
