//! The per-chunk path. Replies are reached by number through free functions, which cost a third of
//! a method call across N-API.

use std::cell::RefCell;

use foldhash::HashMap;
use napi::bindgen_prelude::{FromNapiValue, Object, ObjectRef, Uint16Array, Utf16String};
use napi::{Env, JsValue, Result};
use napi_derive::napi;

use crate::agent::Reply;
use crate::guard::Channel;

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
    shared: Option<&'static (Uint16Array, ObjectRef)>,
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
        let split = &mut self.split;
        self.reply.write(|block| {
            for &unit in units {
                match char::from_u32(unit.into()) {
                    Some(c) if split.is_none() => block.push(c),
                    _ => push_surrogate(block, split, unit),
                }
            }
        })
    }
}

/// `unit` is half of a pair, or follows the half in `split`.
#[cold]
fn push_surrogate(block: &mut String, split: &mut Option<u16>, unit: u16) {
    let opens = (0xd800..0xdc00).contains(&unit);
    let before = std::mem::replace(split, opens.then_some(unit));
    let units = before.into_iter().chain((!opens).then_some(unit));
    block.extend(char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)));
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
pub fn push(reply: u32, text: Utf16String) -> bool {
    with_stream(reply, |stream| stream.push(&text)) == Some(true)
}

/// Offers the array that `pushShared` reads, and returns the one in use: the first that was offered.
#[napi(catch_unwind, ts_return_type = "Uint16Array")]
pub fn share<'env>(
    env: &'env Env,
    #[napi(ts_arg_type = "Uint16Array")] array: Object,
) -> Result<Object<'env>> {
    // It is never freed, as a thread's locals outlive its JavaScript.
    let offered =
        Box::leak(Box::new((Uint16Array::from_unknown(array.to_unknown())?, array.create_ref()?)));
    STREAMS.with_borrow_mut(|streams| streams.shared.get_or_insert(offered).1.get_value(env))
}

/// As `push`, for a short chunk in the shared array: the low and the high half of the reply's number,
/// the chunk's length, then its UTF-16. Reading two arguments through N-API costs more than the call.
#[napi(catch_unwind)]
pub fn push_shared() -> bool {
    STREAMS.with_borrow_mut(|streams| {
        let [low, high, length, units @ ..] = &streams.shared?.0[..] else { return None };
        let stream = streams.by_number.get_mut(&(u32::from(*high) << 16 | u32::from(*low)))?;
        Some(stream.push(units.get(..usize::from(*length))?))
    }) == Some(true)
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
