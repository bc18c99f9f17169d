//! The scene as one request sees it.

use fracas_kernel::RoleDef;
use fracas_kernel::scene::{CharacterDef, RequestDef, Scene};

use crate::arithmetic::{self, Vector};

/// A character, measured from the asker.
pub struct Body<'a> {
    pub def: &'a CharacterDef,
    pub feet: Vector,
    pub facing: Vector,
    /// Cast by an earlier request of the same `pair`.
    pub claimed: bool,
}

impl Body<'_> {
    /// Holding `A.B` satisfies `A`, and holding `AB` does not.
    pub fn holds(&self, tag: &str) -> bool {
        let mut remainders = self.def.tags.iter().filter_map(|held| held.strip_prefix(tag));
        remainders.any(|rest| rest.is_empty() || rest.starts_with('.'))
    }

    pub fn passes(&self, required: &[String], blocked: &[String]) -> bool {
        required.iter().all(|tag| self.holds(tag)) && !blocked.iter().any(|tag| self.holds(tag))
    }

    pub fn passes_role(&self, role: &RoleDef) -> bool {
        self.passes(&role.required_tags, &role.blocked_tags)
    }
}

/// One request, its asker and everyone else.
pub struct View<'a> {
    pub scene: &'a Scene,
    pub request: &'a RequestDef,
    pub asker: Body<'a>,
    pub others: Vec<Body<'a>>,
}

impl<'a> View<'a> {
    pub fn new(scene: &'a Scene, request: &'a RequestDef, claimed: &[u32]) -> Self {
        let asker = scene.characters.iter().find(|def| def.id == request.asker).expect("the asker is in the scene");
        let body = |def: &'a CharacterDef| Body {
            def,
            feet: arithmetic::feet(def.position, asker.position),
            facing: arithmetic::facing(def.yaw, def.facing),
            claimed: claimed.contains(&def.id),
        };
        let others =
            scene.characters.iter().filter(|def| def.id != asker.id && def.left_out.is_none()).map(body).collect();
        Self { scene, request, asker: body(asker), others }
    }
}

/// Who takes each role of an action so far.
#[derive(Clone)]
pub struct Cast<'a>(Vec<Option<&'a Body<'a>>>);

impl<'a> Cast<'a> {
    pub fn empty(roles: usize) -> Self {
        Self(vec![None; roles])
    }

    pub fn with(&self, role: usize, body: &'a Body<'a>) -> Self {
        let mut cast = self.clone();
        cast.0[role] = Some(body);
        cast
    }

    pub fn get(&self, role: usize) -> Option<&'a Body<'a>> {
        self.0[role]
    }

    /// The seated roles and their bodies, in role order.
    pub fn members(&self) -> impl Iterator<Item = (usize, &'a Body<'a>)> {
        self.0.iter().enumerate().filter_map(|(role, body)| Some((role, (*body)?)))
    }

    pub fn includes(&self, body: &Body) -> bool {
        self.members().any(|(_, member)| member.def.id == body.def.id)
    }

    pub fn ids(&self) -> Vec<Option<u32>> {
        self.0.iter().map(|seat| seat.map(|body| body.def.id)).collect()
    }
}

/// The body with the least key, and among equals the lowest id.
pub fn least<'a, Key: PartialOrd>(bodies: &[&'a Body<'a>], key: impl Fn(&'a Body<'a>) -> Key) -> Option<&'a Body<'a>> {
    // Not `total_cmp`, which would tell the two zeros apart.
    let keyed = bodies.iter().map(|&body| ((key(body), body.def.id), body));
    keyed.min_by(|(a, _), (b, _)| a.partial_cmp(b).expect("a valid scene gives no NaN")).map(|(_, body)| body)
}
