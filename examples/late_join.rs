//! A server runs a closing arena and casts spells in it. A client joins late over loopback, and from then on works
//! out for itself who burns.
//!
//!     cargo run --release --no-default-features --example late_join [MAP]

use std::error::Error;
use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::{env, thread};

use caldera::{Ease, Kind, Map, Message, Shape};

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;
/// Whether each player is in lava.
type Burning = Vec<bool>;

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/maps/arena");
const LAST_SECOND: u8 = 120;
const JOINS_AT: u8 = 45;
const SECONDS_BETWEEN_SPELLS: u8 = 7;

/// A frame is a two-byte length and that many bytes: a message, or a single byte that gives the current second.
fn send(stream: &mut TcpStream, bytes: &[u8]) -> Outcome<()> {
    Ok(stream.write_all(&[&u16::try_from(bytes.len())?.to_le_bytes(), bytes].concat())?)
}

fn receive(stream: &mut TcpStream) -> Outcome<Vec<u8>> {
    let mut length = [0; 2];
    stream.read_exact(&mut length)?;
    let mut bytes = vec![0; u16::from_le_bytes(length).into()];
    stream.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// The players' positions. Each walks from a spawn point towards the middle, the later ones more slowly.
fn players(map: &Map, second: u8) -> Vec<[f64; 2]> {
    let spawns = map.spawn_points();
    let middle = [0, 1].map(|axis| spawns.iter().map(|spawn| spawn[axis]).sum::<f64>() / spawns.len() as f64);
    let walk = |(number, spawn): (u8, &[f64; 2])| {
        let progress = f64::from(second) / (f64::from(LAST_SECOND) * (0.6 + 0.6 * f64::from(number)));
        [0, 1].map(|axis| spawn[axis] + (middle[axis] - spawn[axis]) * progress.min(1.0))
    };
    (0..).zip(&spawns).map(walk).collect()
}

fn burning(map: &Map, second: u8) -> Outcome<Burning> {
    players(map, second).into_iter().map(|[x, y]| Ok(map.is_lava(x, y, second.into())?)).collect()
}

/// Runs the server. Returns who burned in each second from the client's arrival on.
fn serve(mut map: Map, listener: &TcpListener) -> Outcome<Vec<Burning>> {
    let mut client = None;
    let mut spells = Vec::new();
    let mut history = Vec::new();
    for second in 0..=LAST_SECOND {
        let mut messages = Vec::new();
        if second == JOINS_AT {
            client = Some(listener.accept()?.0);
            messages = map.snapshot();
        }
        if second.is_multiple_of(SECONDS_BETWEEN_SPELLS) {
            let targets = players(&map, second);
            let now = f32::from(second);
            let [x, y] = targets[usize::from(second) % targets.len()];
            let puddle = Shape::new(Kind::Puddle, x, y, 5.0).roughened(12, 0.3, second.into());
            let growing = puddle.clone().with_scale_key(now, 0.0, Ease::Out).with_scale_key(
                now + 2.0,
                1.0,
                Ease::Linear,
            );
            let added = map.add_shape(growing)?;
            spells.push((added.id(), puddle));
            messages.push(added);
            // The spell before last turns into a refuge, and the one before that ends.
            if let [.., (id, shape), _, _] = &spells[..] {
                let [x, y] = shape.centre(0.0);
                messages.push(map.replace_shape(*id, Shape::new(Kind::Clearing, x, y, 5.0))?);
            }
            if spells.len() > 3 {
                messages.push(map.remove_shape(spells.remove(0).0)?);
            }
        }
        if let Some(client) = &mut client {
            for message in &messages {
                send(client, &message.encode())?;
            }
            send(client, &[second])?;
            history.push(burning(&map, second)?);
        }
    }
    Ok(history)
}

/// Runs the client, which has the same terrain and receives every shape from the server. Returns who burned.
fn join(mut map: Map, server: SocketAddr) -> Outcome<Vec<Burning>> {
    let mut stream = TcpStream::connect(server)?;
    let mut history = Vec::new();
    let mut received = 0;
    map.clear_shapes();
    while history.len() <= usize::from(LAST_SECOND - JOINS_AT) {
        let frame = receive(&mut stream)?;
        if let [second] = frame[..] {
            history.push(burning(&map, second)?);
        } else {
            map.apply(&Message::decode(&frame)?)?;
            received += frame.len();
        }
    }
    println!("The client joined at {JOINS_AT} s, and received {received} bytes of shapes.");
    Ok(history)
}

/// Plays one match, and returns who burned according to the server and according to the client.
fn play(folder: &Path) -> Outcome<[Vec<Burning>; 2]> {
    let map = Map::open(folder)?;
    if map.spawn_points().is_empty() {
        return Err(format!("{} has no spawn points; add some with the Spawn tool", folder.display()).into());
    }
    println!("{} players enter {}.", map.spawn_points().len(), folder.display());
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let address = listener.local_addr()?;
    let server = thread::spawn(move || serve(map, &listener));
    let client = join(Map::open(folder)?, address)?;
    Ok([server.join().map_err(|_| "the server stopped")??, client])
}

fn main() -> Outcome<()> {
    let [server, client] = play(&env::args_os().nth(1).map_or(SAMPLE.into(), PathBuf::from))?;
    let names = |burning: &Burning| {
        let names: Vec<String> =
            (1..).zip(burning).filter(|(_, burns)| **burns).map(|(number, _)| format!("P{number}")).collect();
        if names.is_empty() { "nobody".into() } else { names.join(" ") }
    };
    for (index, second) in (JOINS_AT..=LAST_SECOND).enumerate() {
        if index == 0 || server[index] != server[index - 1] || server[index] != client[index] {
            println!(
                "{second:>4} s  server: {:<12} client: {}",
                names(&server[index]),
                names(&client[index])
            );
        }
    }
    if server != client {
        return Err("the server and the client disagree".into());
    }
    println!("They agree on who burns in each of {} seconds.", server.len());
    Ok(())
}

#[test]
fn both_agree_on_who_burns() {
    let [server, client] = play(SAMPLE.as_ref()).unwrap();
    assert_eq!(server, client);
    assert!([true, false].iter().all(|burns| server.concat().contains(burns)));
}
