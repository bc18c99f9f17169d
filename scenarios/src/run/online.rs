//! A run's share of work when it has a network: joining its clients, and stepping them beside the server.

use fracas_world::{Control, Error, Extensions, Id, Rejection, World};

use super::Run;
use crate::Scenario;
use crate::check::keys;
use crate::minds::Squad;
use crate::network::{self, Client};

impl Scenario {
    /// Gives each player a client, if there is a network.
    pub(super) fn connect(
        &self,
        world: &mut World,
        squads: &mut [Squad],
        extensions: &Extensions,
    ) -> Result<Vec<Client>, Error> {
        let Some(network) = &self.def.network else { return Ok(Vec::new()) };
        let mut players = world.ids();
        players.retain(|&id| world.character(id).is_ok_and(|it| it.control() == Control::Player));
        for member in squads.iter_mut().flat_map(|squad| &mut squad.members) {
            member.client = players.binary_search(&member.id).ok().map(|number| number as u16);
        }
        (0..).zip(players).map(|(number, who)| Client::join(world, number, who, network, extensions)).collect()
    }
}

impl Run {
    /// The client that plays a character, if one does.
    pub fn client_of(&self, id: Id) -> Option<&Client> {
        self.clients.iter().find(|client| client.who() == id)
    }

    /// The world of a player's client, or else the server's.
    pub fn world_of(&self, player: Option<Id>) -> &World {
        player.and_then(|id| self.client_of(id)).map_or(&self.world, |client| &client.world)
    }

    /// The same, for the questions that need it mutably.
    pub fn world_of_mut(&mut self, player: Option<Id>) -> &mut World {
        self.clients.iter_mut().find(|it| Some(it.who()) == player).map_or(&mut self.world, |client| &mut client.world)
    }

    pub(super) fn deliver_to_server(&mut self) {
        for number in 0..self.clients.len() {
            let heard = self.clients[number].deliver_to(&mut self.world, number as u64);
            self.note_rejection(heard);
        }
    }

    /// After the server's tick.
    pub(super) fn step_clients(&mut self) -> Result<(), Error> {
        for number in 0..self.clients.len() {
            let heard = self.clients[number].listen();
            self.note_rejection(heard);
        }
        for squad in &self.progress.squads {
            for (place, number) in squad.due_on_clients(&self.clients[0].world) {
                let world = &mut self.clients[number].world;
                if world.player() == Some(squad.members[place].id) {
                    squad.decide_for([place].into_iter(), world)?;
                }
            }
        }
        self.clients.iter_mut().try_for_each(Client::step)?;
        network::post(&mut self.world, &mut self.clients);
        Ok(())
    }

    fn note_rejection(&mut self, heard: Result<(), Rejection>) {
        let wrong = heard.err().map(|why| format!("at {}, a message was refused: {why}", self.world.now()));
        self.progress.wrongs.extend(wrong.map(|wrong| (keys!["network"], wrong)));
    }
}
