//! Changing a request's model, effort or temperature for a while, and giving the user's choice back.

use super::output::Output;
use super::session::Session;
use crate::budget::{Offer, Route};
use crate::config::Settings;
use crate::event::{Action, Remedy};
use crate::wording::user;

/// It takes a greedy model off the path that it looped on, and several providers accept no other from
/// a model that thinks.
const RETRY_TEMPERATURE: f64 = 1.0;

#[derive(Default)]
pub struct Routing {
    pub model: Swap<Route>,
    temperature: Swap<Option<f64>>,
    /// The `fallbackModel` that did not work in this turn.
    pub broken_fallback: Option<String>,
    /// The provider rejected our temperature.
    fixed_temperature: bool,
}

/// A value of ours in place of the user's.
pub struct Swap<T>(Option<(T, T)>);

impl<T> Default for Swap<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone + PartialEq> Swap<T> {
    /// Some hosts hand our last value back as the current one. Any other is the user's choice.
    fn users(&self, current: &T) -> T {
        let swapped = self.0.as_ref().filter(|(ours, _)| ours == current);
        swapped.map_or(current, |(_, users)| users).clone()
    }

    /// Returns the value to use.
    pub fn set(&mut self, ours: Option<T>, users: T) -> T {
        self.0 = ours.clone().filter(|ours| *ours != users).map(|ours| (ours, users.clone()));
        ours.unwrap_or(users)
    }

    /// A request was made with `value`, so a swap for any other is over.
    pub fn saw(&mut self, value: impl FnOnce(&T) -> bool) {
        self.0.take_if(|(ours, _)| !value(ours));
    }
}

impl Routing {
    pub fn can_fall_back(&self, settings: &Settings) -> bool {
        let model = settings.fallback_model.trim();
        !model.is_empty() && self.broken_fallback.as_deref() != Some(model)
    }
}

impl Session {
    pub(super) fn choose_model(&mut self, current: Route) {
        let users = self.routing.model.users(&current);
        if let Some(route) = self.fallback(&users) {
            self.outputs.push(Output::LookUp { current, route });
        } else if self.low_effort().is_some() {
            self.outputs.push(Output::LookUp { current, route: users });
        } else {
            self.set_model(&current, None, users);
        }
    }

    pub(super) fn looked_up(&mut self, current: Route, offer: Option<Offer>) {
        let users = self.routing.model.users(&current);
        let ours = match (self.fallback(&users), offer) {
            (Some(mut route), Some(offer)) => {
                route.effort = users.effort.clone().filter(|effort| offer.efforts.contains(effort));
                if route != current {
                    let text = user::falling_back(self.language(), &route.model);
                    self.tell(Action::Fallback { from: users.clone(), to: route.clone() }, text);
                }
                Some(route)
            }
            (Some(_), None) => {
                self.skip_fallback();
                None
            }
            (None, offer) => self.low_effort().zip(offer).and_then(|(low, offer)| {
                let effort = offer.lower(low, users.effort.as_deref())?;
                Some(Route { effort: Some(effort.clone()), ..users.clone() })
            }),
        };
        self.set_model(&current, ours, users);
        self.outputs.append(&mut self.deferred);
    }

    pub(super) fn choose_temperature(&mut self, current: Option<f64>) {
        let users = self.routing.temperature.users(&current);
        let is_low = users.is_none_or(|users| users < RETRY_TEMPERATURE);
        let retries = self.resumes_by(Remedy::Retry) && !self.routing.fixed_temperature;
        let ours = (is_low && retries).then_some(Some(RETRY_TEMPERATURE));
        let value = self.routing.temperature.set(ours, users);
        self.outputs.extend((value != current).then_some(Output::Temperature { value }));
    }

    /// A request failed. If it ran on our model or temperature, that must not cost the user the turn.
    pub(super) fn retry_on_own_route(&mut self) {
        if self.falls_back() {
            self.skip_fallback();
            self.outputs.push(Output::Retry);
        } else if self.routing.temperature.0.is_some() && !self.routing.fixed_temperature {
            self.routing.fixed_temperature = true;
            self.outputs.push(Output::Retry);
        }
    }

    fn set_model(&mut self, current: &Route, ours: Option<Route>, users: Route) {
        let route = self.routing.model.set(ours, users);
        self.outputs.extend((route != *current).then_some(Output::Model(route)));
    }

    fn resumes_by(&self, remedy: Remedy) -> bool {
        self.turn
            .as_ref()
            .and_then(|turn| turn.course.resuming)
            .is_some_and(|rung| rung.remedy == remedy)
    }

    fn falls_back(&self) -> bool {
        self.resumes_by(Remedy::Fallback) && self.routing.can_fall_back(&self.settings)
    }

    fn fallback(&self, users: &Route) -> Option<Route> {
        let provider = Some(self.settings.fallback_provider.trim()).filter(|name| !name.is_empty());
        self.falls_back().then(|| Route {
            provider: provider.unwrap_or(&users.provider).into(),
            model: self.settings.fallback_model.trim().into(),
            effort: None,
        })
    }

    fn skip_fallback(&mut self) {
        let model = self.settings.fallback_model.trim().to_owned();
        let line = user::fallback_failed(self.language(), &model);
        self.routing.broken_fallback = Some(model);
        self.course().ladder.skip_fallback();
        self.outputs.push(Output::Print { line: line.clone() });
        self.tell(Action::FallbackFailed, line);
    }

    fn low_effort(&self) -> Option<&str> {
        let course = &self.turn.as_ref()?.course;
        let relapsed = course.resuming.is_some_and(|rung| rung.resume > 1);
        let due = self.acts() && (relapsed || course.budget.is_silent(&self.settings));
        Some(self.settings.downgrade_reasoning_effort.trim())
            .filter(|effort| due && !effort.is_empty())
    }
}
