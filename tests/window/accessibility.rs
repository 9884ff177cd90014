//! Finds the editor's controls by name, as a screen reader does: over AT-SPI, on a session bus of the test's own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use zbus::blocking::{Connection, Proxy, connection, proxy};
use zbus::proxy::CacheProperties;
use zbus::zvariant::OwnedObjectPath;

use crate::common::Sandbox;
use crate::desktop::{Rect, Stopped};

const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
/// AT-SPI's code for coordinates that are relative to the window.
const IN_WINDOW: u32 = 1;

/// A bus name and an object path.
type Node = (String, OwnedObjectPath);

pub struct ScreenReader {
    bus: Connection,
    session_address: String,
    _session_bus: Stopped,
}

fn proxy(bus: &Connection, (name, path): &Node, interface: &'static str) -> zbus::Result<Proxy<'static>> {
    let builder =
        proxy::Builder::new(bus).destination(name.clone())?.path(path.clone())?.interface(interface)?;
    builder.cache_properties(CacheProperties::No).build()
}

fn node(name: &str, path: &str) -> Node {
    (name.into(), path.try_into().unwrap())
}

impl ScreenReader {
    pub fn start(sandbox: &Sandbox, display: &str) -> Self {
        let mut daemon = sandbox.command("dbus-daemon", &["--session", "--nofork", "--print-address"]);
        daemon
            .env("DISPLAY", display)
            .env("XDG_RUNTIME_DIR", sandbox.path(""))
            .env("GSETTINGS_BACKEND", "memory");
        let spawned = daemon.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut session_bus = Stopped(spawned.expect("dbus-daemon, which scripts/test installs"));
        let session_address =
            BufReader::new(session_bus.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let connect = |address: &str| connection::Builder::address(address).unwrap().build().unwrap();
        let session = connect(&session_address);
        let launcher =
            |interface| proxy(&session, &node("org.a11y.Bus", "/org/a11y/bus"), interface).unwrap();
        for property in ["IsEnabled", "ScreenReaderEnabled"] {
            launcher("org.a11y.Status").set_property(property, true).unwrap();
        }
        let address: String = launcher("org.a11y.Bus").call("GetAddress", &()).unwrap();
        Self { bus: connect(&address), session_address, _session_bus: session_bus }
    }

    pub fn attach(&self, program: &mut Command) {
        program.env("DBUS_SESSION_BUS_ADDRESS", &self.session_address);
    }

    /// The bounds of the last control with this name. A popup's controls come after the window's.
    pub fn find(&self, name: &str) -> Option<Rect> {
        let mut stack = vec![node("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")];
        // A call fails if its control has just gone.
        while let Some(node) = stack.pop() {
            let accessible = proxy(&self.bus, &node, ACCESSIBLE).ok()?;
            if accessible.get_property::<String>("Name").ok()? == name {
                let component = proxy(&self.bus, &node, "org.a11y.atspi.Component").ok()?;
                let (x, y, width, height): (i32, i32, i32, i32) =
                    component.call("GetExtents", &IN_WINDOW).ok()?;
                return Some(Rect { x, y, width, height });
            }
            stack.extend(accessible.call::<_, _, Vec<Node>>("GetChildren", &()).ok()?);
        }
        None
    }
}
