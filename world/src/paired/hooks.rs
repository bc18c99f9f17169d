//! What lasts as long as a role: Clear Space, cameras and a game's own hooks.

use super::play::Phase;
use super::{ClearSpaceDef, HookDef, Part, PlayId};
use crate::content::Name;
use crate::extend::{Hook, HookCall, HookState};
use crate::{Event, Id, World};

impl Part {
    pub(super) fn has_custom_hook(&self) -> bool {
        self.def.hooks.iter().any(|hook| matches!(hook, HookDef::Custom(_)))
    }
}

impl World {
    pub(super) fn enter_hooks(&mut self, play: PlayId, role: usize) {
        let content = self.content.clone();
        let Some((who, part)) = self.role_in(&content, play, role, Phase::Live) else { return };
        for (n, def) in part.def.hooks.iter().enumerate() {
            let Some(states) = self.hook_states(play, role) else { return };
            states.push(Some(HookState::new()));
            self.with_state(play, role, n, |world, state| match def {
                HookDef::ClearSpace(_) if !world.is_authority() => {}
                HookDef::ClearSpace(def) => world.clear_space(def, play, who, state),
                HookDef::Camera(name) => world.events.push(Event::CameraEntered { play, who, name: name.clone() }),
                HookDef::Custom(code) => {
                    content.extensions.hooks[code.key()].enter(HookCall { world, play, who, state })
                }
            });
        }
    }

    pub(super) fn exit_hook(&mut self, def: &HookDef, play: PlayId, who: Id, mut state: HookState) {
        let content = self.content.clone();
        match def {
            HookDef::ClearSpace(_) => {
                for bystander in state {
                    let Ok(character) = self.roster.change(Id(bystander as u32)) else { continue };
                    character.tags.remove(content.tags.known.actions_blocked);
                    character.shut_out = character.shut_out.saturating_sub(1);
                }
            }
            HookDef::Camera(name) => self.events.push(Event::CameraExited { play, who, name: name.clone() }),
            HookDef::Custom(code) => {
                content.extensions.hooks[code.key()].exit(HookCall { world: self, play, who, state: &mut state })
            }
        }
    }

    pub(super) fn tick_hooks(&mut self, play: PlayId, role: usize) {
        self.call_hooks(play, role, |hook, call| {
            if hook.wants_ticks() {
                hook.tick(call);
            }
        });
    }

    pub(crate) fn notify_hooks(&mut self, play: PlayId, who: Id, notify: &Name) {
        if let Some(role) = self.state.plays.get(&play).and_then(|play| play.role_of(who)) {
            self.call_hooks(play, role, |hook, call| hook.notify(call, notify));
        }
    }

    fn call_hooks(&mut self, play: PlayId, role: usize, call: impl Fn(&dyn Hook, HookCall)) {
        let content = self.content.clone();
        let Some((who, part)) = self.role_in(&content, play, role, Phase::Live) else { return };
        for (n, def) in part.def.hooks.iter().enumerate() {
            if let HookDef::Custom(code) = def {
                self.with_state(play, role, n, |world, state| {
                    call(&*content.extensions.hooks[code.key()], HookCall { world, play, who, state })
                });
            }
        }
    }

    fn hook_states(&mut self, play: PlayId, role: usize) -> Option<&mut Vec<Option<HookState>>> {
        self.state
            .plays
            .get_mut(&play)
            .map(|play| &mut play.roles[role])
            .filter(|role| role.phase == Phase::Live)
            .map(|role| &mut role.hooks)
    }

    /// Lends a hook its state. If the role ends meanwhile, that hook exits as soon as it returns.
    fn with_state(&mut self, play: PlayId, role: usize, n: usize, call: impl FnOnce(&mut Self, &mut HookState)) {
        let content = self.content.clone();
        let Some((who, part)) = self.role_in(&content, play, role, Phase::Live) else { return };
        let Some(mut state) = self.hook_states(play, role).and_then(|states| states.get_mut(n)?.take()) else { return };
        call(self, &mut state);
        match self.hook_states(play, role) {
            Some(states) => states[n] = Some(state),
            None => self.exit_hook(&part.def.hooks[n], play, who, state),
        }
    }

    /// Its state is the ids of those whom it has blocked.
    fn clear_space(&mut self, def: &ClearSpaceDef, play: PlayId, who: Id, blocked: &mut HookState) {
        let (content, Ok(centre)) = (self.content.clone(), self.roster.get(who).map(|it| it.stance)) else { return };
        let gathered = self.gather(centre, def.radius);
        let is_bystander = |id: &Id| {
            self.roster.get(*id).ok().zip(self.roster.get(who).ok()).is_some_and(|(it, own)| {
                self.state.plays.get(&play).is_some_and(|play| play.role_of(*id).is_none())
                    && content.characters[it.def].is_pawn
                    && it.counts_among(def.teams, own)
                    && !content.tags.has_any(&it.tags, &def.ignored_tags)
            })
        };
        let bystanders: Vec<_> = gathered.into_iter().filter(is_bystander).collect();
        for id in bystanders {
            let Ok(character) = self.roster.change(id) else { continue };
            character.tags.add(content.tags.known.actions_blocked);
            character.shut_out = character.shut_out.saturating_add(1);
            blocked.push(id.0.into());
            let away = character.stance.ground() - centre.ground();
            // One who is in another play stays on its slot.
            if away.length() < def.keep_out && character.play.is_none() {
                let out = away.try_normalize().unwrap_or(-character.stance.facing);
                character.motion.retreat = Some((out * (def.keep_out - away.length()), def.retreat));
            }
            if def.stops_moves {
                self.cut_move(id);
            }
        }
    }
}
