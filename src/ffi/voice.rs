//! Voices. Their handles are apart from the others, so that pushing audio shares no lock with anything else.

use std::sync::{Arc, Mutex, PoisonError};

use super::boundary::{AetherStatus, Outcome, boundary, refusal};
use super::handle::AetherAvatar;
use super::pointer::{Out, slice};
use crate::Voice;
use crate::error::error;
use crate::lipsync::{Feed, Listener};

const MAX_VOICES: usize = 4096;

/// One speaker's audio, which any number of avatars in any worlds can follow.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVoice {
    /// Opaque. Zero is null.
    pub id: u64,
}

type Place = Mutex<Option<(u64, Box<Voice>)>>;

/// For the audio thread, each voice with its handle.
static VOICES: [Place; MAX_VOICES] = [const { Mutex::new(None) }; MAX_VOICES];
/// For other threads, each place's last handle, and its feed while that is live.
static FEEDS: Mutex<Vec<(u64, Option<Arc<Feed>>)>> = Mutex::new(Vec::new());
/// The high half of a handle counts up in twos. That of every other kind of handle is odd.
const GENERATION: u64 = 2 << 32;

impl AetherVoice {
    fn place(self) -> usize {
        self.id as usize % MAX_VOICES
    }

    fn invalid(self) -> super::boundary::Failure {
        let fault = if self.id == 0 { "null" } else { "stale, or of the wrong kind" };
        AetherStatus::InvalidHandle.because(format_args!("the voice handle is {fault}"))
    }

    fn push(self, push: impl FnOnce(&mut Voice)) -> Outcome {
        let mut entry = VOICES[self.place()].try_lock().map_err(refusal("voice"))?;
        entry.as_mut().filter(|entry| entry.0 == self.id).map(|entry| push(&mut entry.1)).ok_or_else(|| self.invalid())
    }

    fn with_feed<T>(self, call: impl FnOnce(&mut Option<Arc<Feed>>) -> T) -> Outcome<T> {
        let mut feeds = FEEDS.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = feeds.get_mut(self.place()).filter(|entry| entry.0 == self.id && entry.1.is_some());
        entry.map(|entry| call(&mut entry.1)).ok_or_else(|| self.invalid())
    }

    fn replace(self, voice: Option<Voice>) {
        *VOICES[self.place()].lock().unwrap_or_else(PoisonError::into_inner) =
            voice.map(|voice| (self.id, Box::new(voice)));
        VOICES[self.place()].clear_poison();
    }
}

/// Creates a voice for audio of 8,000 to 192,000 samples a second, with 1 to 8 interleaved channels. There may be 4,096.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_create(sample_rate: u32, channels: u32, out: *mut AetherVoice) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (out, voice) = (unsafe { Out::new(out) }?, Voice::new(sample_rate, channels)?);
        let mut feeds = FEEDS.lock().unwrap_or_else(PoisonError::into_inner);
        let place = feeds.iter().position(|entry| entry.1.is_none()).unwrap_or(feeds.len());
        if place == MAX_VOICES {
            return Err(error!(LimitExceeded, "there are already 4,096 voices").into());
        }
        if place == feeds.len() {
            feeds.push((place as u64, None));
        }
        let handle = AetherVoice { id: feeds[place].0.wrapping_add(GENERATION) };
        feeds[place] = (handle.id, Some(voice.feed.clone()));
        handle.replace(Some(voice));
        out.write(handle);
        Ok(())
    })
}

/// Destroys a voice, once any push that is running has returned. The mouths that followed it close.
#[unsafe(no_mangle)]
pub extern "C" fn aether_voice_destroy(voice: AetherVoice) -> AetherStatus {
    boundary(|| {
        voice.with_feed(|feed| {
            voice.replace(None);
            *feed = None;
        })
    })
}

/// Takes `count` samples from -1 to 1, counting every channel's, as they are captured or played. It never blocks or
/// allocates, so call it on the audio thread. Avatars play a chunk out over its own length, up to two seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_push(voice: AetherVoice, samples: *const f32, count: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe { slice(samples, count) }.and_then(|samples| voice.push(|voice| voice.push(samples))))
}

/// As `aether_voice_push`, for 16-bit samples.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_push_i16(voice: AetherVoice, samples: *const i16, count: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe { slice(samples, count) }.and_then(|samples| voice.push(|voice| voice.push_i16(samples))))
}

/// Makes the mouth follow what a voice hears from now on, 30 ms behind it. With a null voice it follows the visemes that
/// were set.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_voice(avatar: AetherAvatar, voice: AetherVoice) -> AetherStatus {
    boundary(|| {
        let feed = if voice.id == 0 { None } else { voice.with_feed(|feed| feed.clone())? };
        avatar.set(|inputs| inputs.listen(feed.map(Listener::new)))
    })
}
