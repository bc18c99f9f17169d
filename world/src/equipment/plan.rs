//! Whether a change may start, and its steps.

use serde::{Deserialize, Serialize};

use super::{Item, ItemId, ItemRefusal, ReachOverride, Storage, StowPlace};
use crate::CharacterRef;
use crate::clips::ClipDef;
use crate::content::{Name, Ref};
use crate::extend::Planner;

/// One reach of a change, and what happens at its commit. What no longer applies by then is skipped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct EquipStep {
    /// It is put away.
    pub outgoing: Option<ItemId>,
    /// Put that on the ground instead.
    pub drops: bool,
    /// It is then drawn, and puts away whatever is still in its way.
    pub incoming: Option<ItemId>,
    /// One of its places, which it must get.
    pub place: Option<Name>,
    /// With none, the step takes no time.
    pub clip: Option<Name>,
    /// If there is one, [`Planner::committed`] gets it after the change.
    pub note: Option<Name>,
}

type Reach<'a> = Option<&'a Ref<ClipDef>>;

impl StowPlace {
    /// Its draw clip and its stow clip, for a hand.
    fn reaches(&self, hand: Option<fracas_kernel::Tag>) -> [Option<Name>; 2] {
        let own: Option<&ReachOverride> = self.overrides.iter().find(|it| Some(it.hand.tag()) == hand);
        let either = |first: Reach, usual: Reach| first.or(usual).map(|clip| clip.name.clone());
        [
            either(own.and_then(|it| it.draw_clip.as_ref()), self.draw_clip.as_ref()),
            either(own.and_then(|it| it.stow_clip.as_ref()), self.stow_clip.as_ref()),
        ]
    }
}

/// # Asking before a change
impl<'a> CharacterRef<'a> {
    /// Whether a draw, a stow or a drop could start now.
    pub fn can_change_equipment(&self) -> Result<(), ItemRefusal> {
        let (state, tags) = (self.state, &self.content.tags);
        let (gear, body) = state.outfit(self.content).ok_or(ItemRefusal::Blocked)?;
        if state.is_leaving || tags.has(&state.tags, tags.known.equipment_blocked) {
            Err(ItemRefusal::Blocked)
        } else if tags.has_any(&state.tags, &body.cancel_tags) {
            Err(ItemRefusal::CancelTag)
        } else if gear.sequence.is_some() {
            Err(ItemRefusal::Changing)
        } else if state.current_move().is_some() && !body.changes_during_moves {
            Err(ItemRefusal::InMove)
        } else {
            self.planner().is_none_or(|it| it.allows_change(*self)).then_some(()).ok_or(ItemRefusal::Vetoed)
        }
    }

    /// Whether an item fits, in a given place or any, and what it would put away.
    pub fn can_draw(&self, item: ItemId, place: Option<&str>) -> Result<Vec<ItemId>, ItemRefusal> {
        self.claim(item, place).map(|(_, claim)| claim.displaced)
    }

    /// Whether [`request_equip`](crate::World::request_equip) would go ahead now.
    pub fn can_equip(&self, item: ItemId, place: Option<&str>) -> Result<(), ItemRefusal> {
        self.can_change_equipment()?;
        self.draw_plan(item, place)?;
        let state = self.state;
        let (gear, body) = state.outfit(self.content).ok_or(ItemRefusal::NotOwned)?;
        match gear.owned(item) {
            Some((item, Storage::Bank)) => gear.room_for(self.content, body, item.def).map(drop),
            _ => Ok(()),
        }
    }

    /// A step to put away each item that is in the way, and then one to draw.
    pub fn usual_draw_plan(&self, item: ItemId, place: Option<&str>) -> Result<Vec<EquipStep>, ItemRefusal> {
        let (state, (item, claim)) = (self.state, self.claim(item, place)?);
        let mut steps = self.stow_steps(&claim.displaced);
        let hand = claim.rows.first().map(|&row| item.equippable(self.content).hold_places[row].place.tag());
        let hung = state.gear.iter().flat_map(|gear| &gear.hanging).find(|(hung, _)| *hung == item);
        let [clip, _] =
            hung.map(|&(_, row)| self.content.items[item.def].stow_places[row].reaches(hand)).unwrap_or_default();
        steps.push(EquipStep { incoming: Some(item.id), place: place.map(Name::from), clip, ..EquipStep::default() });
        Ok(steps)
    }

    /// One step, or none for an item that is not drawn.
    pub fn usual_stow_plan(&self, item: ItemId) -> Vec<EquipStep> {
        self.stow_steps(&[item])
    }

    pub(super) fn draw_plan(&self, item: ItemId, place: Option<&str>) -> Result<Vec<EquipStep>, ItemRefusal> {
        let usual = self.usual_draw_plan(item, place)?;
        self.planner().map_or(Ok(usual), |it| it.plan_draw(*self, item, place).ok_or(ItemRefusal::Vetoed))
    }

    pub(super) fn stow_plan(&self, item: ItemId) -> Result<Vec<EquipStep>, ItemRefusal> {
        self.planner()
            .map_or_else(|| Some(self.usual_stow_plan(item)), |it| it.plan_stow(*self, item))
            .ok_or(ItemRefusal::Vetoed)
    }

    pub(super) fn planner(&self) -> Option<&'a dyn Planner> {
        let code = self.content.characters[self.state.def].equipment.as_ref()?.planner.as_ref()?;
        Some(&*self.content.extensions.planners[code.key()])
    }

    pub(super) fn claim(&self, item: ItemId, place: Option<&str>) -> Result<(Item, super::places::Claim), ItemRefusal> {
        let state = self.state;
        let (gear, body) = state.outfit(self.content).ok_or(ItemRefusal::NotOwned)?;
        let (item, _) = gear.owned(item).ok_or(ItemRefusal::NotOwned)?;
        let asked = place.map(|name| self.content.tags.get(name).ok_or(ItemRefusal::UnlistedPlace)).transpose()?;
        Ok((item, gear.claim_hold(self.content, body, item, asked)?))
    }

    /// Each reaches for the sheath that its item will get, once those before it have theirs.
    fn stow_steps(&self, items: &[ItemId]) -> Vec<EquipStep> {
        let (state, content) = (self.state, self.content);
        let Some((gear, body)) = state.outfit(content) else { return Vec::new() };
        let mut hanging = gear.hanging.clone();
        let step = |&id: &ItemId| {
            let (drawn, owned) = (gear.drawn(id)?, gear.owned(id)?);
            let row =
                gear.vacant_sheath(content, body, drawn.item, &hanging).filter(|_| gear.hangs(content, body, owned));
            hanging.extend(row.map(|row| (drawn.item, row)));
            let sheath = row.map(|row| &content.items[drawn.item.def].stow_places[row]);
            let [_, clip] = sheath.map(|it| it.reaches(drawn.first_place(content))).unwrap_or_default();
            Some(EquipStep { outgoing: Some(id), clip, ..EquipStep::default() })
        };
        items.iter().filter_map(step).collect()
    }
}
