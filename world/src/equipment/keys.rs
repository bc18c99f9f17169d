//! The presses that equipment answers: a belt's keys, the drop key and the buttons of what is on offer.

use fracas_kernel::Tag;

use super::{Change, ItemId, ItemRefusal};
use crate::content::Name;
use crate::error::{Error, require};
use crate::event::Outcome;
use crate::{Id, World};

enum Wish {
    Toggle(usize),
    Drop,
    Choose(Name),
}

impl World {
    /// Does what the key of a belt's slot does: stows its item if that is drawn, and otherwise draws it.
    pub fn press_belt(&mut self, id: Id, slot: usize) -> Result<Change, Error> {
        let gear = self.gear_to_reach(id)?;
        require(slot < gear.belt.len(), "a slot", "one of the belt's, counted from 0")?;
        match gear.belt[slot] {
            None => Ok(Change::Refused(ItemRefusal::EmptySlot)),
            Some(item) if gear.drawn(item).is_some() => self.stow(id, item),
            Some(item) => self.draw(id, item, None),
        }
    }

    /// Gives nothing unless the press is for some item. A refusal has its own event.
    pub(crate) fn offer_to_equipment(&mut self, id: Id, input: Tag) -> Option<Outcome> {
        let (item, wish) = self.wish(id, input)?;
        let name = self.item(item, id)?.name.clone();
        // The one error here is a client's, which leaves what is on the ground to the server.
        let _ = match wish {
            Wish::Toggle(slot) => self.press_belt(id, slot).map(drop),
            Wish::Drop => self.drop_item(id, item).map(drop),
            Wish::Choose(option) => self.choose_option(id, item, &option).map(drop),
        };
        Some(Outcome::Item { name })
    }

    fn wish(&self, id: Id, input: Tag) -> Option<(ItemId, Wish)> {
        let (content, character) = (&*self.content, self.roster.get(id).ok()?);
        let (gear, body) = character.outfit(content)?;
        let mut slots =
            (0..body.belt.len()).filter(|&n| body.belt[n].input.as_ref().is_some_and(|it| it.tag() == input));
        if let Some(wish) = slots.find_map(|n| Some((gear.belt[n]?, Wish::Toggle(n)))) {
            Some(wish)
        } else if input == content.tags.known.drop {
            Some((gear.in_hand(content, body).next()?.id, Wish::Drop))
        } else if content.option_inputs.contains(&input) {
            let offer = self.offers(id).ok()?.into_iter().find(|it| it.option.input.tag() == input)?;
            Some((offer.item.id, Wish::Choose(offer.option.id.clone())))
        } else {
            None
        }
    }
}
