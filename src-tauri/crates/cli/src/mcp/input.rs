//! Standard input that tells when it closes. rmcp waits five seconds before it cancels the calls under way.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll, ready},
};

use headwater_engine::CancellationToken;
use tokio::io::{AsyncRead, ReadBuf, Stdin};

pub(super) struct Input {
    pub(super) stdin: Stdin,
    pub(super) closed: CancellationToken,
}

impl AsyncRead for Input {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let room = buffer.remaining();
        let read = ready!(Pin::new(&mut self.stdin).poll_read(cx, buffer));
        if room > 0 && buffer.remaining() == room {
            self.closed.cancel();
        }
        Poll::Ready(read)
    }
}
