//! A person's keys, on their way to the character that they play.

use fracas_scenarios::file::Act;
use fracas_world::{CharacterRef, Error, Id, Name};

use crate::fight::Fight;

/// The world takes no axes, so the viewer turns these into steering.
const WALKING: [([&str; 2], [f64; 2]); 4] = [
    (["W", "Up"], [0.0, -1.0]),
    (["A", "Left"], [-1.0, 0.0]),
    (["S", "Down"], [0.0, 1.0]),
    (["D", "Right"], [1.0, 0.0]),
];
/// What takes an item from the ground by default. A game starts a spot itself, and the viewer does so on the same key.
const INTERACT: &str = "Input.Interact";
const SPARE_INTERACT_KEY: &str = "Enter";

pub struct Hands {
    pub who: Id,
    down: Vec<String>,
    walking: Vec<String>,
}

impl Hands {
    fn steering(&self) -> Act {
        let held = WALKING.iter().filter(|(keys, _)| self.walking.iter().any(|key| keys.contains(&&**key)));
        Act::Steer(held.fold([0.0; 2], |sum, (_, way)| [sum[0] + way[0], sum[1] + way[1]]))
    }
}

/// The first key that gives an input tag.
pub fn key_for<'a>(character: CharacterRef<'a>, input: &str) -> Option<&'a str> {
    let actions = character.actions_for(input);
    character.keys().into_iter().find(|def| actions.contains(&&def.action)).map(|def| &*def.key)
}

pub fn spot_key(character: CharacterRef<'_>) -> &str {
    key_for(character, INTERACT).unwrap_or(SPARE_INTERACT_KEY)
}

impl Fight {
    /// Whether a person has a character while time runs. The mouse then attacks, and does not select.
    pub fn is_being_played(&self) -> bool {
        self.hands.is_some() && !self.is_paused
    }

    pub fn take_over(&mut self, who: Id) -> Result<(), Error> {
        if self.hands.as_ref().is_none_or(|hands| hands.who != who) {
            self.finish_seeking()?;
            self.take.take_over(who)?;
            self.hands = Some(Hands { who, down: Vec::new(), walking: Vec::new() });
        }
        if self.is_at_end {
            self.set_paused(false);
        }
        Ok(())
    }

    /// Returns whether the player has a use for the key. The first such key takes the character over.
    pub fn press(&mut self, key: &str) -> Result<bool, Error> {
        let Some(who) = self.player(self.selected) else { return Ok(false) };
        let character = self.run().world_of(Some(who)).character(who)?;
        let is_bound = character.keys().iter().any(|def| def.key == key);
        let walks = !is_bound && WALKING.iter().any(|(keys, _)| keys.contains(&key));
        let spot = (key == spot_key(character)).then(|| self.spot_on_offer(who)).flatten();
        if !is_bound && !walks && spot.is_none() {
            return Ok(false);
        }
        self.take_over(who)?;
        let Some(hands) = self.hands.as_mut().filter(|it| !it.down.iter().chain(&it.walking).any(|it| it == key))
        else {
            return Ok(true);
        };
        let act = match spot {
            Some(spot) => Act::Interact(spot),
            None if walks => {
                hands.walking.push(key.to_owned());
                hands.steering()
            }
            None => {
                hands.down.push(key.to_owned());
                Act::Press(key.into())
            }
        };
        self.take.play(who, act).map(|()| true)
    }

    /// Lets go of the keys that a test picks out, if they are down.
    pub fn release(&mut self, is_up: impl Fn(&str) -> bool) -> Result<(), Error> {
        let Some(hands) = &mut self.hands else { return Ok(()) };
        let mut acts =
            Vec::from_iter(hands.down.extract_if(.., |key| is_up(key)).map(|key| Act::Release((&key).into())));
        if hands.walking.extract_if(.., |key| is_up(key)).count() > 0 {
            acts.push(hands.steering());
        }
        let who = hands.who;
        acts.retain(|_| self.run().world.character(who).is_ok());
        acts.into_iter().try_for_each(|act| self.take.play(who, act))
    }

    /// The nearest of those that would start.
    pub fn spot_on_offer(&mut self, who: Id) -> Option<Name> {
        let [x, y, _] = self.world().character(who).ok()?.pose().position;
        let spots = (1..).map(fracas_world::SpotId).zip(&self.run().scenario().def.spots);
        let mut spots =
            Vec::from_iter(spots.map(|(id, it)| ((it.position[0] - x).hypot(it.position[1] - y), id, it.name.clone())));
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_offered = |(_, id, _): &_| self.world_mut().evaluate(*id, who) == Ok(Ok(()));
        spots.into_iter().find(is_offered).map(|(.., name)| name)
    }
}
