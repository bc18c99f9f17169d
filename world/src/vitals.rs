//! Pools such as health and stamina.

use fracas_kernel::Tag;

use crate::character::Character;
use crate::content::{Linked, Report, TagName, def};
use crate::error::{Error, require};
use crate::{Id, World};

def! {
    /// One of a character's pools.
    PoolDef {
        /// Its name, such as `Vital.Health`.
        pool: TagName,
        /// Default 100.
        max: f64 = 100.0 => amount,
        /// What it holds at spawn. By default it is full.
        start: Option<f64> => amount,
        /// What it regains each second.
        regen: f64 => amount,
        /// A gameplay event for when it runs out, which an ability such as a stagger or a death can answer.
        on_empty: Option<TagName>,
    }
}

def! {
    /// An amount of a pool.
    PoolAmount {
        /// A character that lacks it loses and gains nothing, and cannot pay a cost from it.
        pool: TagName,
        /// Not negative.
        amount: f64 => amount,
    }
}

pub(crate) fn check(content: &Linked, report: &mut Report) {
    report.each_named("characters", &content.characters, |report, _, def| {
        report.each("pools", &def.pools, |report, pool| {
            if def.pools.iter().find(|other| other.pool == pool.pool).is_some_and(|first| !std::ptr::eq(first, pool)) {
                report.error_at("pool", "repeated_name", "this pool is listed twice; remove one");
            }
        });
    });
}

impl Character {
    fn pool_place(&self, content: &Linked, pool: Tag) -> Option<usize> {
        content.characters[self.def].pools.iter().position(|def| def.pool.tag() == pool)
    }

    pub(crate) fn pool(&self, content: &Linked, pool: Tag) -> Option<f64> {
        self.pool_place(content, pool).map(|place| self.pools[place])
    }

    /// The first cost that it cannot pay. A pool that it lacks pays nothing.
    pub(crate) fn first_unaffordable<'a>(&self, content: &Linked, costs: &'a [PoolAmount]) -> Option<&'a PoolAmount> {
        let total = |pool| costs.iter().filter(|cost| cost.pool.tag() == pool).map(|cost| cost.amount).sum::<f64>();
        costs.iter().find(|cost| self.pool(content, cost.pool.tag()).unwrap_or(0.0) < total(cost.pool.tag()))
    }
}

/// # Vitals
impl World {
    /// Adds to a pool, or with a negative amount drains it, within its bounds. Returns how much it changed.
    pub fn change_pool(&mut self, id: Id, pool: &str, amount: f64) -> Result<f64, Error> {
        self.require_say(id)?;
        require(amount.is_finite(), "the amount", "finite")?;
        let tag = self.content.tags.find(pool)?;
        self.roster
            .get(id)?
            .pool(&self.content, tag)
            .ok_or_else(|| Error::Lacks { id, what: format!("pool {pool}") })?;
        Ok(self.act(|world| world.add_to_pool(id, tag, amount)))
    }

    pub(crate) fn add_to_pool(&mut self, id: Id, pool: Tag, amount: f64) -> f64 {
        let Ok(character) = self.roster.get_mut(id) else { return 0.0 };
        let Some(place) = character.pool_place(&self.content, pool) else { return 0.0 };
        let (def, before) = (&self.content.characters[character.def].pools[place], character.pools[place]);
        let after = (before + amount).clamp(0.0, def.max);
        character.pools[place] = after;
        if let Some(event) = def.on_empty.as_ref().filter(|_| after == 0.0 && before > 0.0) {
            self.state.raised.push_back((id, event.tag()));
        }
        after - before
    }

    pub(crate) fn pay(&mut self, id: Id, costs: &[PoolAmount]) {
        for cost in costs {
            self.add_to_pool(id, cost.pool.tag(), -cost.amount);
        }
    }
}
