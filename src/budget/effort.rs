//! Lowering the reasoning effort for a while, and giving the user's choice back.

/// How many efforts of the scale turn thinking off. Doing so mid-task replays tool calls without
/// reasoning, which DeepSeek rejects.
const OFF_RANKS: usize = 2;
/// The efforts that providers name, lowest first. A model lists its own in any order.
const SCALE: [&str; 8] = ["off", "none", "minimal", "low", "medium", "high", "xhigh", "max"];

fn rank(effort: &str) -> Option<usize> {
    SCALE.iter().position(|known| known.eq_ignore_ascii_case(effort))
}

fn is_off(effort: &str) -> bool {
    rank(effort).is_some_and(|rank| rank < OFF_RANKS)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route {
    pub provider: String,
    pub model: String,
    /// `None` is the model's default.
    pub effort: Option<String>,
}

/// The efforts of a model.
#[derive(Default)]
pub struct Offer {
    pub efforts: Vec<String>,
    pub default: Option<String>,
}

impl Offer {
    /// The effort to use for `wanted`, if the model has it and it is below the user's.
    fn lower(&self, wanted: &str, users: Option<&str>) -> Option<&String> {
        let mut thinking = self.efforts.iter().filter(|effort| !is_off(effort));
        let low = if is_off(wanted) {
            thinking.filter(|effort| rank(effort).is_some()).min_by_key(|effort| rank(effort))
        } else {
            thinking.find(|effort| effort.eq_ignore_ascii_case(wanted))
        }?;
        let users = users.or(self.default.as_deref()).and_then(rank);
        rank(low).zip(users).is_none_or(|(low, users)| low < users).then_some(low)
    }
}

#[derive(Default)]
pub struct Effort {
    /// The route that we set, and the effort that the user had.
    lowered: Option<(Route, Option<String>)>,
}

impl Effort {
    pub fn is_lowered(&self) -> bool {
        self.lowered.is_some()
    }

    /// The route to take instead of `current`: at `low` if there is one, else the user's own.
    pub fn route(&mut self, current: Route, low: Option<&str>, offer: &Offer) -> Option<Route> {
        // Some hosts hand our last route back as the current one. Any other is the user's choice.
        let users = match self.lowered.take() {
            Some((ours, users)) if ours == current => users,
            _ => current.effort.clone(),
        };
        let low = low.and_then(|low| offer.lower(low, users.as_deref()));
        let route = Route { effort: low.or(users.as_ref()).cloned(), ..current.clone() };
        self.lowered = low.map(|_| (route.clone(), users));
        (route != current).then_some(route)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(effort: Option<&str>) -> Route {
        Route { provider: "p".into(), model: "m".into(), effort: effort.map(Into::into) }
    }

    fn offer() -> Offer {
        let efforts = ["off", "low", "high", "max"].map(Into::into).into();
        Offer { efforts, default: Some("high".into()) }
    }

    #[test]
    fn a_lowered_effort_that_sticks_is_restored_even_to_none() {
        for users in [Some("max"), None] {
            let mut effort = Effort::default();
            assert_eq!(effort.route(at(users), Some("low"), &offer()), Some(at(Some("low"))));
            assert_eq!(effort.route(at(Some("low")), Some("low"), &offer()), None);
            assert_eq!(effort.route(at(Some("low")), None, &Offer::default()), Some(at(users)));
            assert!(!effort.is_lowered());
        }
    }

    #[test]
    fn a_choice_made_meanwhile_stands() {
        let mut effort = Effort::default();
        effort.route(at(Some("high")), Some("low"), &offer());
        assert_eq!(effort.route(at(Some("max")), None, &offer()), None);
    }

    #[test]
    fn the_effort_is_never_raised_unknown_or_off() {
        let route = |users, low| Effort::default().route(at(users), Some(low), &offer());
        assert_eq!(route(Some("off"), "low"), None);
        assert_eq!(route(None, "max"), None);
        assert_eq!(route(Some("high"), "minimal"), None);
        assert_eq!(route(Some("high"), "OFF"), Some(at(Some("low"))));
    }
}
