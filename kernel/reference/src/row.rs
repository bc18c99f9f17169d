//! One row of one request, from its asker to its fit.

use fracas_kernel::scene::{RowName, Vetoes};
use fracas_kernel::{PickerDef, Refusal, RoleDef, RowDef};

use crate::body::{Body, Cast, View};
use crate::formation::{Formation, role_named};
use crate::search::{pick, search};

/// The id in each role and the fit, or why the row is refused.
pub fn try_row(view: &View, row: &RowDef, name: Option<RowName>) -> Result<(Vec<Option<u32>>, f32), Refusal> {
    let attempt = Attempt::new(view, row, name);
    let cast = attempt.seat_asker()?;
    let cast = attempt.seat_picked_body(cast)?;
    let pool = attempt.gather_pool(&cast)?;
    let cast = attempt.seat_required_roles(cast, &pool)?;
    attempt.place(&cast)?;
    let cast = attempt.seat_optional_roles(cast, &pool);
    if cast.members().any(|(role, _)| attempt.formation.is_blocked(&cast, role)) {
        return Err(Refusal::SlotBlocked);
    }
    Ok((cast.ids(), attempt.formation.fit(&cast)))
}

struct Attempt<'a> {
    view: &'a View<'a>,
    row: &'a RowDef,
    name: Option<RowName>,
    roles: &'a [RoleDef],
    owner_role: usize,
    target_role: Option<usize>,
    picker: Option<&'a PickerDef>,
    formation: Formation<'a>,
}

impl<'a> Attempt<'a> {
    fn new(view: &'a View<'a>, row: &'a RowDef, name: Option<RowName>) -> Self {
        let action = &view.scene.actions[&row.action];
        let owner_role = role_named(action, &row.owner_role);
        Self {
            view,
            row,
            name,
            roles: &action.roles,
            owner_role,
            target_role: row.target_role.as_ref().map(|name| role_named(action, name)),
            picker: row.picker.as_ref().or(view.request.picker.as_ref()),
            formation: Formation::new(view, action, owner_role),
        }
    }

    fn seat_asker(&self) -> Result<Cast<'a>, Refusal> {
        let asker = &self.view.asker;
        if !asker.passes(&self.row.required_owner_tags, &self.row.blocked_owner_tags)
            || !asker.passes_role(&self.roles[self.owner_role])
        {
            return Err(Refusal::OwnerTags);
        }
        Ok(Cast::empty(self.roles.len()).with(self.owner_role, asker))
    }

    fn seat_picked_body(&self, cast: Cast<'a>) -> Result<Cast<'a>, Refusal> {
        let Some(picker) = self.picker else { return Ok(cast) };
        let body = pick(self.view, picker)?;
        if !self.passes_target_tags(body) {
            return Err(Refusal::TargetTags);
        }
        let offered = match self.target_role {
            Some(role) => vec![role],
            None => self.other_roles_required_first().collect(),
        };
        let role = offered.into_iter().find(|&role| body.passes_role(&self.roles[role])).ok_or(Refusal::TargetTags)?;
        if self.vetoes_candidate(body) {
            return Err(Refusal::CandidateRule);
        }
        Ok(cast.with(role, body))
    }

    /// A picked body that the search finds stays in the pool, although it is already seated.
    fn gather_pool(&self, cast: &Cast) -> Result<Vec<&'a Body<'a>>, Refusal> {
        let needed = self.empty_roles(cast, |role| role.required);
        let mut pool = match search(self.view, self.view.request.gather_radius, self.view.request.gather_half_angle) {
            Ok(found) => found,
            Err(_) if needed.is_empty() => Vec::new(),
            Err(refusal) => return Err(refusal),
        };
        let covers_needs = |pool: &[&Body]| needed.iter().all(|&role| pool.iter().any(|body| self.suits(body, role)));
        if !covers_needs(&pool) {
            return Err(Refusal::TargetTags);
        }
        pool.retain(|body| !self.vetoes_candidate(body));
        if !covers_needs(&pool) {
            return Err(Refusal::CandidateRule);
        }
        Ok(pool)
    }

    fn seat_required_roles(&self, mut cast: Cast<'a>, pool: &[&'a Body<'a>]) -> Result<Cast<'a>, Refusal> {
        while let Some(role) = self.scarcest(&self.empty_roles(&cast, |role| role.required), &cast, pool) {
            let body = self.nearest_suitor(role, &cast, pool).ok_or(Refusal::MissingRoles)?;
            cast = cast.with(role, body);
        }
        Ok(cast)
    }

    fn place(&self, cast: &Cast) -> Result<(), Refusal> {
        if self.vetoes_cast(cast) {
            return Err(Refusal::PickRule);
        }
        self.formation.check_placement(cast)
    }

    fn seat_optional_roles(&self, mut cast: Cast<'a>, pool: &[&'a Body<'a>]) -> Cast<'a> {
        let mut untried = self.empty_roles(&cast, |role| !role.required);
        while let Some(role) = self.scarcest(&untried, &cast, pool) {
            untried.retain(|&other| other != role);
            let Some(body) = self.nearest_suitor(role, &cast, pool) else { continue };
            let trial = cast.with(role, body);
            if self.place(&trial).is_ok() && !self.formation.is_blocked(&trial, role) {
                cast = trial;
            }
        }
        cast
    }

    fn empty_roles(&self, cast: &Cast, wanted: impl Fn(&RoleDef) -> bool) -> Vec<usize> {
        (0..self.roles.len()).filter(|&role| cast.get(role).is_none() && wanted(&self.roles[role])).collect()
    }

    fn scarcest(&self, roles: &[usize], cast: &Cast, pool: &[&'a Body<'a>]) -> Option<usize> {
        roles.iter().copied().min_by_key(|&role| (self.unseated_suitors(role, cast, pool).len(), role))
    }

    fn nearest_suitor(&self, role: usize, cast: &Cast<'a>, pool: &[&'a Body<'a>]) -> Option<&'a Body<'a>> {
        self.formation.nearest(cast, role, &self.unseated_suitors(role, cast, pool))
    }

    fn unseated_suitors(&self, role: usize, cast: &Cast, pool: &[&'a Body<'a>]) -> Vec<&'a Body<'a>> {
        pool.iter().copied().filter(|body| !cast.includes(body) && self.suits(body, role)).collect()
    }

    fn suits(&self, body: &Body, role: usize) -> bool {
        let main_role = self.other_roles_required_first().next();
        let needs_target_tags = self.picker.is_none() && Some(role) == main_role;
        body.passes_role(&self.roles[role]) && (!needs_target_tags || self.passes_target_tags(body))
    }

    fn other_roles_required_first(&self) -> impl Iterator<Item = usize> {
        let others = (0..self.roles.len()).filter(|&role| role != self.owner_role);
        let required = others.clone().filter(|&role| self.roles[role].required);
        required.chain(others.filter(|&role| !self.roles[role].required))
    }

    fn passes_target_tags(&self, body: &Body) -> bool {
        body.passes(&self.row.required_target_tags, &self.row.blocked_target_tags)
    }

    fn rules(&self) -> impl Iterator<Item = &Vetoes> {
        self.row.rules.iter().map(|name| &self.view.scene.verdicts.rules[name])
    }

    fn vetoes_candidate(&self, body: &Body) -> bool {
        let mut vetoes = self.rules().flat_map(|rule| &rule.candidates);
        vetoes.any(|veto| veto.asker == self.view.asker.def.id && veto.body == body.def.id)
    }

    fn vetoes_cast(&self, cast: &Cast) -> bool {
        let mut vetoes = self.rules().flat_map(|rule| &rule.casts);
        vetoes.any(|veto| {
            veto.asker == self.view.asker.def.id
                && veto.action == self.row.action
                && (veto.row.is_none() || veto.row == self.name)
                && veto.cast == cast.ids()
        })
    }
}
