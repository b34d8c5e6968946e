//! A small game for two `bevy_ggrs` peers, over a slow link in memory.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_ggrs::ggrs::{self, DesyncDetection, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LoadWorld, LocalInputs, LocalPlayers, RollbackFrameCount};
use bevy_hitlock::Overstep;
use bevy_hitlock::hitlock::replay::{Options, Reader, verify};

use crate::support::*;

/// An input is a heading in eighths of a turn, and a peer's address is its player's number.
type Config = GgrsConfig<u8, usize>;

const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
const DELAY_UPDATES: u64 = 4;

#[derive(Component, Clone, Copy)]
struct Health(u64);

#[derive(Component, Clone, Copy)]
struct Hero(usize);

/// Does not roll back, as a sprite would not.
#[derive(Component)]
struct Looks;

/// Each hero walks and shoots where its player points, and now and then calls a minion.
fn act(
    inputs: Res<PlayerInputs<Config>>,
    hitlock: Res<Hitlock>,
    mut heroes: Query<(&Hero, &mut Body)>,
    mut orders: ResMut<Orders>,
    mut commands: Commands,
) {
    for (&Hero(player), mut body) in &mut heroes {
        let heading = Angle::from_degrees(Fx::from_int(45 * i32::from(inputs[player].0)));
        let id = 100 + hitlock.tick() * 2 + player as u64;
        body.set_facing(heading);
        body.set_velocity(heading.direction() * fx!(0.3));
        let shot = bolt().cast_by(body.id()).with_velocity(vec2!(1.5, 0)).with_max_hits(1);
        orders.start(id, shot.with_bounces(2));
        if hitlock.tick().is_multiple_of(5) {
            commands.spawn((Body::new(id, Unit::clone(&body)), Health(2), Looks));
        }
    }
}

fn wound(landing: Landing, mut healths: Query<&mut Health>) -> Decision {
    let Some(mut health) = landing.entity().and_then(|it| healths.get_mut(it).ok()) else {
        return Decision::Accept;
    };
    health.0 -= 1;
    if health.0 == 0 { Decision::Kill } else { Decision::Accept }
}

/// What this does waits for the next frame's step, so a rollback must bring it back too.
fn react(
    mut hits: MessageReader<Hit>,
    bodies: Query<&Body>,
    mut orders: ResMut<Orders>,
    mut commands: Commands,
) -> Result {
    for hit in hits.read() {
        match bodies.get(hit.entity)? {
            body if body.is_alive() => {
                orders.push(SimCommand::knock_back_to(body.id(), FxVec2::ZERO))
            }
            // One player's minions go by an order, and the other's by the game's own command.
            body if body.faction().get() == 0 => orders.push(SimCommand::despawn(body.id())),
            _ => commands.entity(hit.entity).despawn(),
        }
    }
    Ok(())
}

fn read_inputs(players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    let input = |player: usize| Rng::new((frame.0 / 3) as u64 * 2 + player as u64).int(0..=7) as u8;
    commands.insert_resource(LocalInputs::<Config>(
        players.0.iter().map(|&player| (player, input(player))).collect(),
    ));
}

/// What a test looks at. It does not roll back.
#[derive(Resource, Default)]
struct Seen {
    rollbacks: u32,
    events: Vec<Confirmed>,
}

fn game(session: Session<Config>, is_reversed: bool) -> App {
    let mut app = App::new();
    app.add_plugins((TimePlugin, GgrsPlugin::<Config>::default()))
        .add_plugins(HitlockPlugin::default().with_ggrs())
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .insert_resource(session)
        .init_resource::<Seen>()
        .rollback_component_with_copy::<Health>()
        .rollback_component_with_copy::<Hero>()
        .set_hit_handler(wound)
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, act.before(HitlockSystems::Step))
        .add_systems(GgrsSchedule, react.after(HitlockSystems::Step))
        .add_systems(LoadWorld, |mut seen: ResMut<Seen>| seen.rollbacks += 1)
        .add_systems(Last, |mut events: MessageReader<Confirmed>, mut seen: ResMut<Seen>| {
            seen.events.extend(events.read().cloned());
        });
    let is_wall = |x, y| x % 7 == 0 || y % 7 == 0;
    let walls = Unit::walls_from_grid(vec2!(-8, -8), fx!(2), [8, 8], is_wall).unwrap();
    for (id, wall) in (10..).zip(walls) {
        app.spawn(Body::new(id, wall.with_wall(Stops::ALL)));
    }
    for player in if is_reversed { [1, 0] } else { [0, 1] } {
        let unit = ball(6 * player as i32 - 3, 0).with_faction(Faction::new(player as u8));
        app.spawn((Hero(player), Body::new(player as u64, unit.with_mass(Fx::ONE))));
    }
    let options = Options::new().with_rollback(true);
    app.insert_resource(Recording::in_memory(app.hitlock(), options).unwrap());
    app
}

#[derive(Default)]
struct Link {
    now: u64,
    /// For each peer, what is on its way there, and when it is due.
    queues: [VecDeque<(u64, ggrs::Message)>; 2],
}

struct Socket(usize, Arc<Mutex<Link>>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, &to: &usize) {
        let link = &mut *self.1.lock().unwrap();
        // One way is slower, so that the peers roll back differently.
        link.queues[to].push_back((link.now + DELAY_UPDATES + 2 * to as u64, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        let link = &mut *self.1.lock().unwrap();
        let due = || link.queues[self.0].pop_front_if(|sent| sent.0 <= link.now);
        std::iter::from_fn(due).map(|sent| (1 - self.0, sent.1)).collect()
    }
}

struct Match {
    link: Arc<Mutex<Link>>,
    peers: [App; 2],
    /// For each peer, the frames whose checksums it found to differ.
    desyncs: [Vec<i32>; 2],
}

impl Match {
    fn new(saves_sparsely: bool) -> Self {
        let link = Arc::<Mutex<Link>>::default();
        let peers = [0, 1].map(|me| {
            let session = SessionBuilder::<Config>::new()
                .with_input_delay(1)
                .with_sparse_saving_mode(saves_sparsely)
                .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
                // These two are in real time, which a busy machine must not turn into a failure.
                .with_disconnect_timeout(Duration::from_secs(600))
                .with_disconnect_notify_delay(Duration::from_secs(600))
                .add_player(PlayerType::Local, me)
                .and_then(|builder| builder.add_player(PlayerType::Remote(1 - me), 1 - me))
                .and_then(|builder| builder.start_p2p_session(Socket(me, link.clone())));
            game(Session::P2P(session.unwrap()), me == 1)
        });
        Self { link, peers, desyncs: Default::default() }
    }

    fn play_to(&mut self, tick: u64) {
        while self.peers.iter().any(|peer| peer.hitlock().tick() < tick) {
            let now = self.link.lock().map(|mut link| (link.now += 1, link.now).1).unwrap();
            assert!(now < 5000, "the match has stalled");
            for (peer, desyncs) in self.peers.iter_mut().zip(&mut self.desyncs) {
                peer.update();
                let session = peer.world_mut().resource_mut::<Session<Config>>().into_inner();
                let Session::P2P(session) = session else { unreachable!() };
                desyncs.extend(session.events().filter_map(|event| match event {
                    GgrsEvent::DesyncDetected { frame, .. } => Some(frame),
                    _ => None,
                }));
            }
        }
    }
}

/// The checksum of each confirmed tick, from a replay that verifies.
fn checksums(app: &mut App) -> Vec<u64> {
    let replay = app.world_mut().remove_resource::<Recording>().unwrap().finish().unwrap().unwrap();
    assert!(verify(&replay[..]).is_ok());
    Reader::new(&replay[..]).unwrap().map(|tick| tick.unwrap().checksum()).collect()
}

#[test]
fn two_peers_stay_in_sync_through_rollbacks() {
    assert_eq!(confirmed_events(false), confirmed_events(true), "with sparse saving");
}

fn confirmed_events(saves_sparsely: bool) -> Vec<Confirmed> {
    let mut game = Match::new(saves_sparsely);
    game.play_to(220);
    assert_eq!(game.desyncs, [[0; 0]; 2]);
    let [left, right] = game.peers.each_mut().map(checksums);
    assert_eq!(left[..=200], right[..=200]);

    let [left, right] = game.peers.each_ref().map(|peer| {
        let seen = peer.world().resource::<Seen>();
        assert!(seen.rollbacks > 30, "only {} rollbacks", seen.rollbacks);
        seen.events.iter().filter(|it| it.tick <= 200).cloned().collect::<Vec<_>>()
    });
    assert_eq!(left, right);
    let count = |kind| left.iter().filter(|it| it.event.kind() == kind).count();
    assert!(count("hit") > 100 && count("bounce") > 10, "{} hits", count("hit"));
    let world = game.peers[0].hitlock().world();
    let minions = (0..200).step_by(5).flat_map(|tick| [100 + tick * 2, 101 + tick * 2]);
    let despawned = minions.filter(|&id| !world.contains(id.into())).count();
    assert!(despawned > 10, "only {despawned} minions have died");
    left
}

#[test]
fn a_despawn_that_is_rolled_back_keeps_the_entity() {
    fn check(minions: Query<(&Body, Has<Looks>), With<Health>>) {
        assert!(minions.iter().all(|(body, has_looks)| has_looks || body.faction().get() == 1));
    }
    let mut app = sync_test(5);
    app.add_systems(GgrsSchedule, check.before(act));
    (0..120).for_each(|_| app.update());
    let is_gone = |tick: u64| !app.hitlock().world().contains((100 + tick * 2).into());
    assert!((0..100).step_by(5).any(is_gone));
}

#[test]
fn a_planted_desync_is_seen_at_its_frame() {
    fn nudge(hitlock: Res<Hitlock>, mut orders: ResMut<Orders>) {
        if hitlock.tick() == 49 {
            orders.push(SimCommand::set(10.into(), UnitChange::new().with_user(1)));
        }
    }
    let mut game = Match::new(false);
    game.peers[1].add_systems(GgrsSchedule, nudge.before(act));
    game.play_to(90);
    assert_eq!(game.desyncs.map(|frames| frames.into_iter().min()), [Some(50); 2]);
}

fn sync_test(check_distance: usize) -> App {
    let builder = SessionBuilder::<Config>::new().with_check_distance(check_distance);
    let mut app = game(Session::SyncTest(builder.start_synctest_session().unwrap()), false);
    app.add_observer(|mismatch: On<SyncTestMismatch>| -> () { panic!("{:?}", mismatch.event()) });
    app
}

#[test]
fn rolling_back_every_frame_gives_the_game_that_never_rolls_back() {
    let [rolled, straight] = [5, 0].map(|distance| {
        let mut app = sync_test(distance);
        (0..120).for_each(|_| app.update());
        assert_eq!(app.world().resource::<Seen>().rollbacks > 100, distance > 0);
        checksums(&mut app)
    });
    assert_eq!(rolled[..100], straight[..100]);
}

#[test]
fn frames_between_ggrs_frames_are_interpolated() {
    let mut app = sync_test(2);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME / 4 + Duration::from_nanos(1)));
    (0..9).for_each(|_| app.update());
    for expected in [0.25, 0.5, 0.75, 0.0, 0.25] {
        app.update();
        let overstep = app.world().resource::<Overstep>().0;
        assert!((overstep - expected).abs() < 1e-3, "{overstep} for {expected}");
    }
}

#[test]
#[should_panic = "was given GgrsSchedule and Update"]
fn a_schedule_cannot_undo_rollback() {
    _ = HitlockPlugin::default().with_ggrs().in_schedule(Update);
}
