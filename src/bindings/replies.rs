//! The per-chunk path. Replies are reached by number through free functions, which cost a third of
//! a method call across N-API.

use std::cell::RefCell;

use foldhash::HashMap;
use napi::{JsString, JsValue, Result, check_status, sys};
use napi_derive::napi;

use crate::agent::Reply;
use crate::guard::Channel;

/// UTF-16 units of a chunk that are read without asking for its length first.
const SMALL_CHUNK: usize = 128;

struct Stream {
    reply: Box<Reply>,
    /// The first half of a surrogate pair that the last chunk ended on.
    split: Option<u16>,
}

#[derive(Default)]
struct Streams {
    by_number: HashMap<u32, Stream>,
    /// Numbers are not reused, so a stream that outlives its turn reaches no other reply.
    last_number: u32,
}

thread_local! {
    static STREAMS: RefCell<Streams> = RefCell::default();
}

pub fn open(reply: Box<Reply>) -> u32 {
    STREAMS.with_borrow_mut(|streams| {
        streams.last_number = streams.last_number.wrapping_add(1);
        streams.by_number.insert(streams.last_number, Stream { reply, split: None });
        streams.last_number
    })
}

pub fn release(number: u32) {
    // A session can be collected while its thread shuts down, after the streams have gone.
    let _ = STREAMS.try_with(|streams| streams.borrow_mut().by_number.remove(&number));
}

pub fn with_reply<T>(number: u32, act: impl FnOnce(&mut Reply) -> T) -> Option<T> {
    with_stream(number, |stream| act(&mut stream.reply))
}

#[inline]
fn with_stream<T>(number: u32, act: impl FnOnce(&mut Stream) -> T) -> Option<T> {
    STREAMS.with_borrow_mut(|streams| streams.by_number.get_mut(&number).map(act))
}

impl Stream {
    #[inline]
    fn push(&mut self, units: &[u16]) -> bool {
        let (whole, split) = match units {
            [] => return false,
            [whole @ .., last @ 0xd800..=0xdbff] => (whole, Some(*last)),
            whole => (whole, None),
        };
        let units =
            std::mem::replace(&mut self.split, split).into_iter().chain(whole.iter().copied());
        let chars = char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER));
        self.reply.write(|block| block.extend(chars))
    }
}

/// The text that follows belongs to block `index`.
#[napi(catch_unwind)]
pub fn focus(reply: u32, index: u32, reasoning: bool) {
    with_stream(reply, |stream| {
        stream.split = None;
        stream.reply.focus(index, if reasoning { Channel::Reasoning } else { Channel::Text });
    });
}

/// More text of the block in focus. True asks for `Session.interrupt`.
#[napi(catch_unwind)]
pub fn push(reply: u32, text: JsString) -> Result<bool> {
    let push = |units: &[u16]| with_stream(reply, |stream| stream.push(units)) == Some(true);
    let mut small = [0; SMALL_CHUNK];
    let length = copy_units(&text, &mut small)?;
    // The last unit is a terminator, so a full buffer may have been cut short.
    if length + 1 < SMALL_CHUNK {
        return Ok(push(&small[..length]));
    }
    let mut large = vec![0; text.utf16_len()? + 1];
    let length = copy_units(&text, &mut large)?;
    Ok(push(&large[..length]))
}

#[inline]
#[expect(unsafe_code, reason = "napi's own conversions allocate, and cross N-API twice a chunk")]
fn copy_units(text: &JsString, buffer: &mut [u16]) -> Result<usize> {
    let (text, mut length) = (text.value(), 0);
    let (start, size) = (buffer.as_mut_ptr(), buffer.len());
    // SAFETY: `text` is alive for this call, and N-API writes at most `size` units from `start`.
    let status =
        unsafe { sys::napi_get_value_string_utf16(text.env, text.value, start, size, &mut length) };
    check_status!(status)?;
    Ok(length)
}

/// A tool call, or a block of an unknown kind, has started.
#[napi(catch_unwind)]
pub fn start_call(reply: u32) {
    with_reply(reply, Reply::start_call);
}

/// Whether any text of block `index` came as deltas.
#[napi(catch_unwind)]
pub fn has_text(reply: u32, index: u32) -> bool {
    with_reply(reply, |reply| reply.has_text(index)) == Some(true)
}

/// Block `index` ends. True holds its end back until a block starts or the reply finishes.
#[napi(catch_unwind)]
pub fn close(reply: u32, index: u32) -> bool {
    with_reply(reply, |reply| reply.close(index)) == Some(true)
}

/// How many replies hold memory now.
#[napi(catch_unwind)]
pub fn open_replies() -> u32 {
    STREAMS.with_borrow(|streams| streams.by_number.len() as u32)
}
