//! The framing of a replay. Each chunk's head has its own checksum, so that a damaged length is
//! never mistaken for a file cut short; each checksum is seeded by the one before, so that chunks
//! cannot be dropped, repeated or swapped.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
};

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    Error, Result,
    codec::{Cursor, Put},
};

/// The first byte is not ASCII and the last is a line feed, so a transfer as text shows at once.
pub(super) const MAGIC: &[u8; 12] = b"\x89TWREPLAY\x1a\r\n";
pub(super) const FORMAT_VERSION: u32 = 1;
const PREAMBLE_BYTES: usize = MAGIC.len() + 4;
const HEAD_BYTES: usize = 34;
const CONTENT_BYTES_MAX: usize = 1 << 30;
/// LZ4 cannot do better, so a larger claim is refused before anything is allocated for it.
const EXPANSION_MAX: u64 = 255;

pub(super) trait Storage: Read + Seek + Send {
    fn fill_from(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset))?;
        self.read_exact(bytes)
    }
}

impl Storage for io::Cursor<Vec<u8>> {}

impl Storage for File {
    /// Opening a replay is little but these calls, and this makes one of two.
    #[cfg(unix)]
    fn fill_from(&mut self, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
        std::os::unix::fs::FileExt::read_exact_at(self, bytes, offset)
    }
}

const STORED: u8 = 0;
const LZ4: u8 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum ChunkKind {
    Header = b'H',
    Start = b'S',
    Ticks = b'T',
    Keyframe = b'K',
    End = b'E',
}

/// A chunk that has been found, but not yet read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Chunk {
    pub(super) kind: ChunkKind,
    /// The last tick that the file covers once this chunk is read.
    pub(super) tick: u64,
    compression: u8,
    offset: u64,
    stored_bytes: u32,
    content_bytes: u32,
    checksum: u64,
    /// The checksum of its head, which seeds the next one's.
    chain: u64,
}

fn preamble() -> Vec<u8> {
    [&MAGIC[..], &FORMAT_VERSION.to_le_bytes()].concat()
}

#[derive(Clone)]
pub(super) struct ChunkWriter<W> {
    pub(super) out: W,
    chain: u64,
    compressed: Vec<u8>,
}

impl<W: Write> ChunkWriter<W> {
    pub(super) fn new(mut out: W) -> Result<Self> {
        out.write_all(&preamble()).map_err(cannot_write)?;
        Ok(Self { out, chain: xxh3_64(&preamble()), compressed: Vec::new() })
    }

    /// Copies a file up to the end of `last`, to go on from there.
    pub(super) fn after(file: &mut dyn Storage, last: &Chunk, mut out: W) -> Result<Self> {
        file.rewind().map_err(cannot_read)?;
        let mut whole = io::BufReader::with_capacity(1 << 20, file.take(last.end()));
        io::copy(&mut whole, &mut out).and_then(|_| out.flush()).map_err(cannot_write)?;
        Ok(Self { out, chain: last.chain, compressed: Vec::new() })
    }

    /// Appends a chunk and flushes it, so that it survives the process.
    pub(super) fn write(&mut self, kind: ChunkKind, tick: u64, content: &[u8]) -> Result<()> {
        if content.len() > CONTENT_BYTES_MAX {
            return Err(Error::bad_input(format!(
                "tick {tick} is over the limit of 1 GiB; record at level `inputs`"
            )));
        }
        let (compression, stored) = match compress(content, &mut self.compressed) {
            Some(compressed) => (LZ4, compressed),
            None => (STORED, content),
        };
        let mut head = Vec::with_capacity(HEAD_BYTES);
        head.extend([kind as u8, compression]);
        head.put_fixed(tick);
        head.put_fixed(stored.len() as u64 | (content.len() as u64) << 32);
        head.put_fixed(xxh3_64(stored));
        self.chain = xxh3_64_with_seed(&head, self.chain);
        head.put_fixed(self.chain);
        let out = &mut self.out;
        out.write_all(&head)
            .and_then(|()| out.write_all(stored))
            .and_then(|()| out.flush())
            .map_err(cannot_write)
    }
}

/// `None` where it does not pay. Dice are noise, and LZ4 is at its slowest on noise with a few
/// matches in it, so a large chunk is judged by a sample first.
fn compress<'a>(content: &[u8], buffer: &'a mut Vec<u8>) -> Option<&'a [u8]> {
    const SAMPLE_BYTES: usize = 2048;
    let room = lz4_flex::block::get_maximum_output_size(content.len());
    if buffer.len() < room {
        *buffer = vec![0; room];
    }
    if content.len() >= 16 * SAMPLE_BYTES {
        let sample = &content[content.len() / 2..][..SAMPLE_BYTES];
        lz4_flex::block::compress_into(sample, buffer)
            .ok()
            .filter(|&length| length < SAMPLE_BYTES / 3)?;
    }
    let length = lz4_flex::block::compress_into(content, buffer)
        .ok()
        .filter(|&length| length < content.len())?;
    Some(&buffer[..length])
}

fn cannot_write(cause: io::Error) -> Error {
    Error::bad_input(format!("cannot write the replay: {cause}"))
}

pub(super) fn cannot_read(cause: io::Error) -> Error {
    Error::bad_input(format!("cannot read the file: {cause}"))
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the replay is damaged: {what}"))
}

/// Checks how a file begins, and gives its first chunk, if that is whole, and its length.
pub(super) fn first(file: &mut dyn Storage) -> Result<(Option<Chunk>, u64)> {
    let length = file.seek(SeekFrom::End(0)).map_err(cannot_read)?;
    file.rewind().map_err(cannot_read)?;
    let mut start = Vec::new();
    file.take(PREAMBLE_BYTES as u64).read_to_end(&mut start).map_err(cannot_read)?;
    check_preamble(&start)?;
    Ok((read_head(file, PREAMBLE_BYTES as u64, xxh3_64(&start), length)?, length))
}

fn read_head(
    file: &mut dyn Storage,
    offset: u64,
    chain: u64,
    length: u64,
) -> Result<Option<Chunk>> {
    if offset + HEAD_BYTES as u64 > length {
        return Ok(None);
    }
    let mut head = [0; HEAD_BYTES];
    file.fill_from(offset, &mut head).map_err(cannot_read)?;
    Ok(Some(parse_head(&head, offset, chain)?).filter(|chunk| chunk.end() <= length))
}

fn check_preamble(start: &[u8]) -> Result<()> {
    let message = match start.split_at_checked(MAGIC.len()) {
        _ if start.is_empty() => "the file is empty".to_owned(),
        // Whether this is all there is shows when no header follows.
        _ if preamble().starts_with(start) => return Ok(()),
        Some((magic, &[a, b, c, d])) if magic == MAGIC => match u32::from_le_bytes([a, b, c, d]) {
            0 => return Err(damaged("its format version is 0")),
            version => format!(
                "the replay is in format {version}, and this build reads up to format {FORMAT_VERSION}: use a newer tickwright"
            ),
        },
        _ if start.get(1..9) == MAGIC.get(1..9) => {
            return Err(damaged("its first bytes were changed, as by a transfer as text"));
        }
        _ => "this is not a tickwright replay".to_owned(),
    };
    Err(Error::bad_input(message))
}

fn parse_head(head: &[u8; HEAD_BYTES], offset: u64, chain: u64) -> Result<Chunk> {
    use ChunkKind::*;
    let fault = |what: &str| damaged(format!("the chunk at byte {offset} {what}"));
    let mut cursor = Cursor(head);
    let (kind, compression) = (cursor.byte()?, cursor.byte()?);
    let (tick, lengths, checksum) = (cursor.fixed()?, cursor.fixed()?, cursor.fixed()?);
    let chain = xxh3_64_with_seed(&head[..HEAD_BYTES - 8], chain);
    if cursor.fixed()? != chain {
        return Err(fault("fails the checksum of its head"));
    }
    let kind = [Header, Start, Ticks, Keyframe, End].into_iter().find(|known| *known as u8 == kind);
    let (stored_bytes, content_bytes) = (lengths as u32, (lengths >> 32) as u32);
    let is_possible = match compression {
        STORED => content_bytes == stored_bytes,
        LZ4 => u64::from(content_bytes) <= u64::from(stored_bytes) * EXPANSION_MAX,
        _ => false,
    };
    if !is_possible || content_bytes as usize > CONTENT_BYTES_MAX {
        return Err(fault("claims an impossible size"));
    }
    let kind = kind.ok_or_else(|| fault("is of no known kind"))?;
    Ok(Chunk { kind, tick, compression, offset, stored_bytes, content_bytes, checksum, chain })
}

impl Chunk {
    /// The offset of the byte after it.
    pub(super) fn end(&self) -> u64 {
        self.offset + HEAD_BYTES as u64 + u64::from(self.stored_bytes)
    }

    /// The chunk that follows, if it is whole within the file's first `length` bytes.
    pub(super) fn next(&self, file: &mut dyn Storage, length: u64) -> Result<Option<Self>> {
        if self.kind == ChunkKind::End && self.end() < length {
            return Err(damaged(format!("{} stray bytes follow its end", length - self.end())));
        }
        read_head(file, self.end(), self.chain, length)
    }

    pub(super) fn fault(&self, what: &str) -> Error {
        damaged(format!("the chunk at byte {} (up to tick {}) {what}", self.offset, self.tick))
    }

    /// The bytes as they are in the file, checked.
    pub(super) fn stored(&self, file: &mut dyn Storage) -> Result<Vec<u8>> {
        let mut stored = vec![0; self.stored_bytes as usize];
        file.fill_from(self.offset + HEAD_BYTES as u64, &mut stored).map_err(cannot_read)?;
        if xxh3_64(&stored) != self.checksum {
            return Err(self.fault("fails its checksum"));
        }
        Ok(stored)
    }

    pub(super) fn content(&self, file: &mut dyn Storage) -> Result<Vec<u8>> {
        let stored = self.stored(file)?;
        if self.compression == STORED {
            return Ok(stored);
        }
        let content = lz4_flex::block::decompress(&stored, self.content_bytes as usize).ok();
        content
            .filter(|content| content.len() == self.content_bytes as usize)
            .ok_or_else(|| self.fault("cannot be decompressed"))
    }
}
