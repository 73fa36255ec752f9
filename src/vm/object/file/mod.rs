//! The `file` type.

pub(crate) mod abandoned;
pub mod held;
mod methods;
mod name;
mod newlines;
mod opening;
mod read_ahead;
mod stream;

use std::cell::{Cell, RefCell, RefMut};
use std::rc::Rc;

pub use self::methods::read_into;
pub use self::name::FileName;
pub use self::newlines::SeenNewlines;
pub use self::opening::{Mode, open, prepare};
use self::stream::Buffering;
pub use self::stream::{Stream, Until};
use crate::guest::errno::EINVAL;
use crate::guest::flags::{O_RDONLY, O_WRONLY};
use crate::host::{Descriptor, Fault, Request, ask};
use crate::prelude::*;
use crate::run::settings;
use crate::{cpu, signal, sys, thread};

pub static FILE: TypeDef = TypeDef::new("file", methods::define).subclassable().weak();

type SharedStream = RefCell<Option<Stream>>;

#[derive(Default)]
pub struct File {
    /// Empty once the file is closed.
    stream: Rc<SharedStream>,
    access: Cell<Mode>,
    /// What the stream had seen when it was closed.
    last_newlines: Cell<SeenNewlines>,
    name: Field,
    mode: Field,
    pub encoding: Field,
    pub errors: Field,
    pub soft_space: Cell<i32>,
}

payload!(File: FILE, traces(name), iterator);

impl File {
    /// One that is not open yet.
    fn new() -> Ref<Self> {
        let unknown = || Field::new(name!("<uninitialized file>").into());
        let file = Ref::new(Self { name: unknown(), mode: unknown(), ..Self::default() });
        held::register(&file.stream);
        file
    }

    /// A file over an open descriptor, which it will close. `buffering` is as for `open`.
    pub fn adopt(descriptor: Descriptor, name: Value, mode: &Str, buffering: i64) -> Result<Ref<Self>> {
        let (file, access) = (Self::new(), Mode::parse(mode)?);
        prepare(descriptor, &name, access)?;
        let opened = Mode { flags: Request::Flags(descriptor, None).ask(&OS_ERROR)?.number() as i32, ..access };
        let asks_too_much = access.reads() && !opened.reads() || access.writes() && !opened.writes();
        if asks_too_much && !ask::is_terminal(descriptor) {
            return Err(Fault::System(EINVAL).raise(&OS_ERROR, None));
        }
        file.attach(descriptor, name, mode, access, buffering);
        Ok(file)
    }

    /// One of the three standard streams.
    pub fn standard(descriptor: Descriptor, name: &str) -> Ref<Self> {
        let file = Self::new();
        let is_terminal = ask::is_terminal(descriptor);
        let buffering = match descriptor {
            2 => Buffering::Unbuffered,
            1 if settings().run.unbuffered => Buffering::Unbuffered,
            _ if is_terminal => Buffering::Lines,
            _ => Buffering::Blocks,
        };
        let (mode, flags) = if descriptor == 0 { ("r", O_RDONLY) } else { ("w", O_WRONLY) };
        let access = Mode { flags, ..Mode::default() };
        let mut stream = Stream::new(descriptor, access, buffering);
        stream.owns_descriptor = false;
        file.stream.replace(Some(stream));
        file.access.set(access);
        file.name.set(name.into());
        file.mode.set(mode.into());
        file.encoding.set(is_terminal.then_some("UTF-8").into());
        file
    }

    fn open(&self, name: Value, mode: Option<Name>, buffering: Option<i32>) -> Result<()> {
        self.close()?;
        let mode = mode.as_deref().unwrap_or(name!("r"));
        if mode.contains(&0) {
            return Err(type_error!("file() argument 2 must be string without null bytes, not str"));
        }
        let access = Mode::parse(mode)?;
        if cpu::is_restricted() {
            return Err(IO_ERROR.error("file() constructor not accessible in restricted mode"));
        }
        self.attach(open(&name, access)?, name, mode, access, buffering.unwrap_or(-1).into());
        Ok(())
    }

    fn attach(&self, descriptor: Descriptor, name: Value, mode: &Str, access: Mode, buffering: i64) {
        let buffering = match buffering {
            0 => Buffering::Unbuffered,
            1 => Buffering::Lines,
            _ if ask::is_terminal(descriptor) => Buffering::Lines,
            _ => Buffering::Blocks,
        };
        self.stream.replace(Some(Stream::new(descriptor, access, buffering)));
        self.access.set(access);
        self.name.set(name);
        self.mode.set(mode.into());
    }

    /// A thread runs no Python code while it has borrowed a stream. If it has to wait for the host, others wait for it.
    #[inline]
    fn stream(&self) -> Result<RefMut<'_, Stream>> {
        let borrow = || self.stream.try_borrow_mut().ok();
        let stream = borrow().map_or_else(|| thread::poll(|| Ok(borrow())), Ok)?;
        RefMut::filter_map(stream, Option::as_mut).map_err(|_| value_error!("I/O operation on closed file"))
    }

    fn is_closed(&self) -> bool {
        self.stream.try_borrow().is_ok_and(|stream| stream.is_none())
    }

    #[inline]
    fn stream_for(&self, purpose: &str, is_allowed: bool) -> Result<RefMut<'_, Stream>> {
        let stream = self.stream()?;
        if is_allowed { Ok(stream) } else { Err(IO_ERROR.error(format!("File not open for {purpose}"))) }
    }

    fn writer(&self) -> Result<RefMut<'_, Stream>> {
        self.stream_for("writing", self.access.get().writes())
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.writer()?.write(bytes)
    }

    pub fn reader(&self) -> Result<RefMut<'_, Stream>> {
        let stream = self.stream_for("reading", self.access.get().reads())?;
        // Whoever is to type, or the program at the other end of a pipe, must first see the prompt.
        if stream.descriptor == 0 && stream.needs_input() && !sys::standard_output().is(self) {
            crate::output::printing::flush_output();
        }
        Ok(stream)
    }

    pub fn read_all(&self) -> Result<Ref<Str>> {
        self.read(usize::MAX, Until::FileEnd)
    }

    pub fn read_line(&self) -> Result<Ref<Str>> {
        self.read(usize::MAX, Until::LineEnd)
    }

    /// Reads at most `limit` bytes.
    fn read(&self, limit: usize, until: Until) -> Result<Ref<Str>> {
        // What was read before a signal's handler ran is kept.
        let mut start = Vec::new();
        signal::retrying(|| self.reader()?.read(&mut start, limit, until))
    }

    /// Like [`read`](Self::read), for the methods that may not follow a loop over the file.
    fn read_unmixed(&self, limit: usize, until: Until) -> Result<Ref<Str>> {
        self.stream()?.forbid_after_loop()?;
        self.read(limit, until)
    }

    pub fn flush(&self) -> Result<()> {
        self.stream()?.synchronize()
    }

    pub fn close(&self) -> Result<()> {
        let in_use = |_| IO_ERROR.error("close() called during concurrent operation on the same file object.");
        let Some(mut stream) = self.stream.try_borrow_mut().map_err(in_use)?.take() else { return Ok(()) };
        self.last_newlines.set(stream.newlines);
        stream.close()
    }

    /// A `unicode` in the file's encoding, if it has one. Any other value as it is.
    pub fn encoded(&self, text: &Value) -> Result<Value> {
        let encoding = self.encoding.get();
        if encoding.is_none() || !text.holds::<Unicode>() {
            return Ok(text.clone());
        }
        let errors = self.errors.get().unless_none().cloned().unwrap_or_else(|| "strict".into());
        text.unwrapped().call_method(name!("encode"), &[encoding, errors])
    }

    fn advance(&self) -> Result<Option<Value>> {
        let line = self.read_line()?;
        self.stream()?.note_loop_line(line.len());
        Ok((!line.is_empty()).then(|| line.into()))
    }
}

impl held::HeldOutput for SharedStream {
    fn deliver(&self) -> Result<()> {
        // A stream that is borrowed is in the middle of a transfer.
        self.try_borrow_mut().map_or(Ok(()), |mut stream| stream.as_mut().map_or(Ok(()), Stream::flush))
    }

    fn discard(&self) {
        if let Ok(Some(stream)) = self.try_borrow_mut().as_deref_mut() {
            stream.discard_output();
        }
    }
}
