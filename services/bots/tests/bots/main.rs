//! The bot server as its users meet it: a real process, over HTTP and WebSockets, posting to a mock
//! game server. Every address is loopback, and every port one that the test opened.

mod game;
mod guards;
mod hostile;
mod posting;
mod recovery;
mod replays;
mod routes;
mod support;
