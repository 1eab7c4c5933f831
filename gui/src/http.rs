//! The network side: the page's files, uploads, downloads and the socket.

use std::io;

use axum::Router;
use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use tokio::sync::mpsc;

use crate::hub::Handle;
use crate::problem::{Code, Problem, Result};
use crate::protocol::{self, GameId};
use crate::{assets, document};

const MAX_UPLOAD_BYTES: usize = 8 << 20;
const MAX_MESSAGE_BYTES: usize = 256 << 10;
/// A tab that falls this many messages behind is cut off, and catches up when it reconnects.
const MAX_UNSENT_MESSAGES: usize = 1024;

const RESPONSE_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-cache"),
];

pub(crate) async fn serve(listener: std::net::TcpListener, hub: Handle) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    // Small messages must not wait to be sent together.
    let listener = tokio::net::TcpListener::from_std(listener)?.tap_io(|stream| {
        if let Err(error) = stream.set_nodelay(true) {
            log::warn!("cannot send without delay: {error}");
        }
    });
    let router = Router::new()
        .route("/socket", get(upgrade))
        .route("/games", post(upload))
        .route("/games/{game}/{node}/{format}", get(download))
        .fallback(get(asset))
        .layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
        .layer(middleware::from_fn(guard))
        .with_state(hub.clone());
    tokio::select! {
        served = axum::serve(listener, router) => served,
        signalled = interruption() => signalled,
        () = hub.ended() => Ok(()),
    }
}

#[cfg(unix)]
async fn interruption() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut termination = signal(SignalKind::terminate())?;
    tokio::select! {
        _ = termination.recv() => Ok(()),
        interrupted = tokio::signal::ctrl_c() => interrupted,
    }
}

#[cfg(not(unix))]
async fn interruption() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}

/// Whether a request comes from the board's own page.
///
/// The host check stops a site whose name is made to resolve to this machine. Browsers send an
/// origin with every socket and upload, which stops all other sites.
fn is_ours(method: &Method, headers: &HeaderMap) -> bool {
    let Some(host) = headers
        .get(header::HOST)
        .and_then(|host| host.to_str().ok())
    else {
        return false;
    };
    // Any port will do, since a tunnel may change it.
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    let local = matches!(name, "127.0.0.1" | "localhost") && port.parse::<u16>().is_ok();
    local
        && match headers.get(header::ORIGIN) {
            Some(origin) => *origin == format!("http://{host}"),
            None => method.is_safe() && !headers.contains_key(header::UPGRADE),
        }
}

async fn guard(request: Request, next: Next) -> Response {
    let mut response = if is_ours(request.method(), request.headers()) {
        next.run(request).await
    } else {
        let refusal = "The board answers only its own page, at 127.0.0.1 or localhost.\n";
        (StatusCode::FORBIDDEN, refusal).into_response()
    };
    for (name, value) in RESPONSE_HEADERS {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

async fn asset(uri: Uri) -> Response {
    let name = uri.path().trim_start_matches('/');
    match assets::find(if name.is_empty() { "index.html" } else { name }) {
        Some((media_type, content)) => {
            ([(header::CONTENT_TYPE, media_type)], content).into_response()
        }
        None => (StatusCode::NOT_FOUND, "There is no such page.\n").into_response(),
    }
}

fn json(value: &impl serde::Serialize) -> Response {
    (
        [(header::CONTENT_TYPE, "application/json")],
        protocol::encode(value),
    )
        .into_response()
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = match self.code {
            Code::NoGame => StatusCode::NOT_FOUND,
            Code::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Code::NotSaved => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        (status, json(&self)).into_response()
    }
}

async fn upload(
    State(hub): State<Handle>,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Result<Response> {
    let bytes = body.map_err(|rejection| match rejection.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Code::TooLarge.into(),
        _ => Code::Unreadable.because(rejection),
    })?;
    let reading = tokio::task::spawn_blocking(move || document::read_all(&bytes));
    let (documents, warnings) = reading
        .await
        .map_err(|error| Code::Unreadable.because(error))??;
    let mut ids = Vec::new();
    // One at a time, so that games in play get their turn in between.
    for document in documents {
        ids.push(hub.call(move |hub| hub.import(&document)).await?);
    }
    Ok(json(
        &serde_json::json!({ "games": ids, "warnings": warnings }),
    ))
}

async fn download(
    State(hub): State<Handle>,
    Path((game, node, format)): Path<(GameId, usize, String)>,
) -> Result<Response> {
    let export = hub.call(move |hub| hub.export(game, node, &format)).await?;
    Ok(([("left-out", export.left_out.join(" "))], export.bytes).into_response())
}

async fn upgrade(State(hub): State<Handle>, upgrade: WebSocketUpgrade) -> Response {
    upgrade
        .max_message_size(MAX_MESSAGE_BYTES)
        .max_frame_size(MAX_MESSAGE_BYTES)
        .on_upgrade(|socket| converse(socket, hub))
}

async fn converse(mut socket: WebSocket, hub: Handle) {
    let (sender, mut outbox) = mpsc::channel(MAX_UNSENT_MESSAGES);
    let Ok(tab) = hub.call(|hub| hub.connect(sender)).await else {
        return;
    };
    loop {
        let alive = tokio::select! {
            biased;
            outgoing = outbox.recv() => match outgoing {
                Some(text) => socket.send(Message::text(text)).await.is_ok(),
                None => false,
            },
            incoming = socket.recv() => match incoming {
                // Waiting for each request keeps a flood of them out of the hub's queue.
                Some(Ok(Message::Text(text))) => hub.call(move |hub| hub.receive(tab, &text)).await.is_ok(),
                Some(Ok(Message::Ping(_) | Message::Pong(_))) => true,
                _ => false,
            },
        };
        if !alive {
            break;
        }
    }
    hub.post(move |hub| hub.disconnect(tab));
}
