//! Voices and lip-sync.
//!
//! A voice turns one speaker's audio into visemes. Push samples to it on the audio thread, and give it to the avatars
//! whose mouths should follow it.

use std::sync::{Mutex, PoisonError, RwLock};

use super::boundary::{AetherStatus, Failure, Outcome, boundary, lock_failure};
use super::handle::AetherAvatar;
use super::pointer::{Growable, Out, slice};
use crate::error::ensure;
use crate::lipsync::FeedPlayer;
use crate::{Voice, VoiceControl};

/// The number of slots in `SLOTS`. A power of two, so that a handle's generation does not change its slot.
const MAX_VOICES: usize = 4096;

/// A handle to one speaker's audio, which any number of avatars in any worlds can follow.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVoice {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// How loud a voice is and whether it is speaking, as of the end of the last chunk that was pushed.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVoiceActivity {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The root mean square of any sound, after the gain, with 1 as full scale. It rises at once, and falls by about 9
    /// dB in 0.1 seconds.
    pub level: f32,
    /// 1 if the sound is speech or song, and otherwise 0. It stays 1 for 0.3 seconds after a word.
    pub is_speaking: u32,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherVoiceActivity {}

/// One part of a live voice, with the handle that names the voice. A stale handle to the same slot does not match it.
struct Tagged<T> {
    id: u64,
    value: T,
}

/// The place of one voice. Both parts are `None` while the slot is free.
struct VoiceSlot {
    /// The analyser, which the audio thread locks for each push.
    voice: Mutex<Option<Tagged<Box<Voice>>>>,
    /// The gain, the activity and the feed, for any thread. The write lock is taken only as this slot's voice is
    /// created or destroyed, so other voices never delay a reader.
    control: RwLock<Option<Tagged<VoiceControl>>>,
}

/// The last handle that was issued for a slot.
struct IssuedHandle {
    id: u64,
    is_live: bool,
}

/// The voices. They are kept out of the table of other handles, so that pushing audio shares no lock with anything
/// else.
static SLOTS: [VoiceSlot; MAX_VOICES] =
    [const { VoiceSlot { voice: Mutex::new(None), control: RwLock::new(None) } }; MAX_VOICES];

/// An entry for each slot that has ever been used. The lock is held while a voice is created or destroyed.
static ISSUED_HANDLES: Mutex<Vec<IssuedHandle>> = Mutex::new(Vec::new());

/// What a slot's handle grows by each time that the slot is used. A handle's low half is the slot's index, and its high
/// half an even generation. Every other kind of handle has an odd one, so the kinds cannot be mistaken for each other.
const GENERATION_STEP: u64 = 2 << 32;

impl AetherVoice {
    fn slot_index(self) -> usize {
        self.id as usize % MAX_VOICES
    }

    fn invalid_handle(self) -> Failure {
        let fault = if self.id == 0 { "null" } else { "stale, or of the wrong kind" };
        AetherStatus::InvalidHandle.because(format_args!("the voice handle is {fault}"))
    }

    /// Calls `call` with the analyser. It never waits: if another thread has the analyser, the status is `Busy`.
    fn with_voice(self, call: impl FnOnce(&mut Voice)) -> Outcome {
        let mut entry = SLOTS[self.slot_index()].voice.try_lock().map_err(lock_failure("voice"))?;
        match &mut *entry {
            Some(voice) if voice.id == self.id => {
                call(&mut voice.value);
                Ok(())
            }
            _ => Err(self.invalid_handle()),
        }
    }

    fn with_control<T>(self, call: impl FnOnce(&VoiceControl) -> T) -> Outcome<T> {
        let entry = SLOTS[self.slot_index()].control.read().unwrap_or_else(PoisonError::into_inner);
        match &*entry {
            Some(control) if control.id == self.id => Ok(call(&control.value)),
            _ => Err(self.invalid_handle()),
        }
    }

    /// Puts a voice in this handle's slot, or with `None` empties the slot. It waits for a push that is running.
    fn set_slot(self, voice: Option<Voice>) {
        let slot = &SLOTS[self.slot_index()];
        let control = voice.as_ref().map(|voice| Tagged { id: self.id, value: voice.control() });
        *slot.control.write().unwrap_or_else(PoisonError::into_inner) = control;
        let voice = voice.map(|voice| Tagged { id: self.id, value: Box::new(voice) });
        *slot.voice.lock().unwrap_or_else(PoisonError::into_inner) = voice;
        // A panic in a push poisons that voice, but not the next one in its slot.
        slot.voice.clear_poison();
    }
}

/// Issues the next handle of the first free slot.
fn issue_handle(issued: &mut Vec<IssuedHandle>) -> Outcome<AetherVoice> {
    let index = issued.iter().position(|handle| !handle.is_live).unwrap_or(issued.len());
    ensure!(index < MAX_VOICES, LimitExceeded, "there are already 4,096 voices");
    if index == issued.len() {
        issued.push(IssuedHandle { id: index as u64, is_live: false });
    }
    let id = issued[index].id.wrapping_add(GENERATION_STEP);
    issued[index] = IssuedHandle { id, is_live: true };
    Ok(AetherVoice { id })
}

/// Creates a voice.
///
/// - `sample_rate`: from 8,000 to 192,000 Hz.
/// - `channels`: from 1 to 8 interleaved channels.
/// - `out`: receives the voice.
///
/// Fails: `INVALID_ARGUMENT` if the rate or the number of channels is out of range; `LIMIT_EXCEEDED` if 4,096 voices
/// exist already.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_create(sample_rate: u32, channels: u32, out: *mut AetherVoice) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        let voice = Voice::new(sample_rate, channels)?;
        let mut issued = ISSUED_HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
        let handle = issue_handle(&mut issued)?;
        handle.set_slot(Some(voice));
        out.write(handle);
        Ok(())
    })
}

/// Destroys a voice. The mouths that followed it close.
///
/// Fails: common failures only.
/// Threads: any. It waits for a push that is running on this voice.
#[unsafe(no_mangle)]
pub extern "C" fn aether_voice_destroy(voice: AetherVoice) -> AetherStatus {
    boundary(|| {
        let mut issued = ISSUED_HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
        // Refuses a stale handle, which would otherwise destroy the slot's present voice.
        voice.with_control(|_| ())?;
        voice.set_slot(None);
        issued[voice.slot_index()] = IssuedHandle { id: voice.id, is_live: false };
        Ok(())
    })
}

/// Makes the avatar's mouth follow the audio that is pushed to a voice from now on, 30 ms behind it.
///
/// - `voice`: the voice, or a null handle to follow `aether_avatar_set_visemes` again.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_voice(avatar: AetherAvatar, voice: AetherVoice) -> AetherStatus {
    boundary(|| {
        let feed = if voice.id == 0 { None } else { Some(voice.with_control(|control| control.feed.clone())?) };
        avatar.set_input(|inputs| inputs.listen(feed.map(FeedPlayer::new)))
    })
}

/// Analyses a chunk of audio, as it is captured or played. Avatars play a chunk back over its own length, so a long
/// chunk adds that much delay. Only the last two seconds are kept.
///
/// - `samples`, `count`: interleaved samples from -1 to 1. `count` includes those of every channel. A sample that is
///   not finite counts as 0.
///
/// Fails: common failures only.
/// Threads: one at a time for each voice. It never blocks or allocates, so call it on the audio thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_push(voice: AetherVoice, samples: *const f32, count: usize) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `samples` points to `count` samples.
        let samples = unsafe { slice(samples, count) }?;
        voice.with_voice(|voice| voice.push(samples))
    })
}

/// Does `aether_voice_push` for 16-bit samples.
///
/// - `samples`, `count`: interleaved samples. `count` includes those of every channel.
///
/// Fails: common failures only.
/// Threads: one at a time for each voice. It never blocks or allocates, so call it on the audio thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_push_i16(voice: AetherVoice, samples: *const i16, count: usize) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `samples` points to `count` samples.
        let samples = unsafe { slice(samples, count) }?;
        voice.with_voice(|voice| voice.push_i16(samples))
    })
}

/// Sets the gain on the audio that is pushed from now on. It changes what the voice analyses, and not the host's
/// samples.
///
/// - `gain`: a factor from 0, which mutes, to 100. At first it is 1.
///
/// Fails: `INVALID_ARGUMENT` if `gain` is out of range.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_voice_set_gain(voice: AetherVoice, gain: f32) -> AetherStatus {
    boundary(|| {
        let result = voice.with_control(|control| control.set_gain(gain))?;
        Ok(result?)
    })
}

/// Gives a voice's level and whether it is speaking, for a name tag or a noise gate. Both become 0 once the next chunk
/// is half a second overdue.
///
/// - `out`, `size`: receives an `AetherVoiceActivity` of `size` bytes.
///
/// Fails: common failures only.
/// Threads: any, the audio thread included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_get_activity(
    voice: AetherVoice,
    out: *mut AetherVoiceActivity,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        let activity = voice.with_control(VoiceControl::activity)?;
        out.write(AetherVoiceActivity {
            struct_size: 0,
            level: activity.level,
            is_speaking: activity.is_speaking.into(),
        });
        Ok(())
    })
}
