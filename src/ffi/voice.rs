//! Voices. Their handles are apart from the others, so that pushing audio shares no lock with anything else.

use std::sync::{Mutex, PoisonError, RwLock};

use super::boundary::{AetherStatus, Outcome, boundary, refusal};
use super::handle::AetherAvatar;
use super::pointer::{Growable, Out, slice};
use crate::error::error;
use crate::lipsync::Listener;
use crate::{Voice, VoiceControl};

const MAX_VOICES: usize = 4096;

/// One speaker's audio, which any number of avatars in any worlds can follow.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVoice {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// What a voice hears, as of the end of the last chunk.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVoiceActivity {
    pub struct_size: u32,
    /// The root-mean-square of any sound, after the gain, with 1 as full scale. It rises at once and falls as a meter does.
    pub level: f32,
    /// 1 if that is speech or song. It stays so for 0.3 s after a word.
    pub is_speaking: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherVoiceActivity {}

/// A live voice has its handle beside each of its parts.
struct Slot {
    /// For the audio thread.
    voice: Mutex<Option<(u64, Box<Voice>)>>,
    /// For any thread. It is written only as this slot's voice is created or destroyed, so other voices never delay it.
    control: RwLock<Option<(u64, VoiceControl)>>,
}

static SLOTS: [Slot; MAX_VOICES] = [const { Slot { voice: Mutex::new(None), control: RwLock::new(None) } }; MAX_VOICES];
/// Each slot's last handle, and whether that is live. It is locked while a voice is created or destroyed.
static HANDLES: Mutex<Vec<(u64, bool)>> = Mutex::new(Vec::new());
/// The high half of a handle counts up in twos. That of every other kind of handle is odd.
const GENERATION: u64 = 2 << 32;

impl AetherVoice {
    fn index(self) -> usize {
        self.id as usize % MAX_VOICES
    }

    fn invalid(self) -> super::boundary::Failure {
        let fault = if self.id == 0 { "null" } else { "stale, or of the wrong kind" };
        AetherStatus::InvalidHandle.because(format_args!("the voice handle is {fault}"))
    }

    fn push(self, push: impl FnOnce(&mut Voice)) -> Outcome {
        let mut entry = SLOTS[self.index()].voice.try_lock().map_err(refusal("voice"))?;
        entry.as_mut().filter(|entry| entry.0 == self.id).map(|entry| push(&mut entry.1)).ok_or_else(|| self.invalid())
    }

    fn with_control<T>(self, call: impl FnOnce(&VoiceControl) -> T) -> Outcome<T> {
        let entry = SLOTS[self.index()].control.read().unwrap_or_else(PoisonError::into_inner);
        entry.as_ref().filter(|entry| entry.0 == self.id).map(|entry| call(&entry.1)).ok_or_else(|| self.invalid())
    }

    fn replace(self, voice: Option<Voice>) {
        let slot = &SLOTS[self.index()];
        let control = voice.as_ref().map(|voice| (self.id, voice.control()));
        *slot.control.write().unwrap_or_else(PoisonError::into_inner) = control;
        *slot.voice.lock().unwrap_or_else(PoisonError::into_inner) = voice.map(|voice| (self.id, Box::new(voice)));
        slot.voice.clear_poison();
    }
}

/// Creates a voice for audio of 8,000 to 192,000 samples a second, with 1 to 8 interleaved channels. There may be 4,096.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_create(sample_rate: u32, channels: u32, out: *mut AetherVoice) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (out, voice) = (unsafe { Out::new(out) }?, Voice::new(sample_rate, channels)?);
        let mut handles = HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
        let index = handles.iter().position(|&(_, is_live)| !is_live).unwrap_or(handles.len());
        if index == MAX_VOICES {
            return Err(error!(LimitExceeded, "there are already 4,096 voices").into());
        }
        if index == handles.len() {
            handles.push((index as u64, false));
        }
        let handle = AetherVoice { id: handles[index].0.wrapping_add(GENERATION) };
        handles[index] = (handle.id, true);
        handle.replace(Some(voice));
        out.write(handle);
        Ok(())
    })
}

/// Destroys a voice, once any push that is running has returned. The mouths that followed it close.
#[unsafe(no_mangle)]
pub extern "C" fn aether_voice_destroy(voice: AetherVoice) -> AetherStatus {
    boundary(|| {
        let mut handles = HANDLES.lock().unwrap_or_else(PoisonError::into_inner);
        voice.with_control(|_| ())?;
        voice.replace(None);
        handles[voice.index()] = (voice.id, false);
        Ok(())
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

/// Gives the level and whether someone is speaking, for a name tag or a gate. Both are 0 once the next chunk is half a
/// second overdue. It may be called from any thread, the audio thread too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_voice_get_activity(
    voice: AetherVoice,
    out: *mut AetherVoiceActivity,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises `size` bytes.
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

/// Multiplies the audio that is pushed from now on, as the voice hears it. The gain is from 0, which mutes, to 100, and is
/// 1 at first. It may be called from any thread.
#[unsafe(no_mangle)]
pub extern "C" fn aether_voice_set_gain(voice: AetherVoice, gain: f32) -> AetherStatus {
    boundary(|| Ok(voice.with_control(|control| control.set_gain(gain))??))
}

/// Makes the mouth follow what a voice hears from now on, 30 ms behind it. With a null voice it follows the visemes that
/// were set.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_voice(avatar: AetherAvatar, voice: AetherVoice) -> AetherStatus {
    boundary(|| {
        let feed = if voice.id == 0 { None } else { Some(voice.with_control(|control| control.feed.clone())?) };
        avatar.set(|inputs| inputs.listen(feed.map(Listener::new)))
    })
}
