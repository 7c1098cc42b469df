//! Runs a line: its lists, pipelines and redirections.

use crate::{
    Reply, Shell, commands,
    expand::too_many_words,
    lexer::Word,
    limits::{MAX_LINE_BYTES, MAX_OUTPUT_BYTES, MAX_WORDS, Meter},
    parser::{self, Command, Redirect, Stream, When},
    process::{Done, Line, Process, Sink, Source, Stop, unsupported},
    screen,
    tree::Errno,
};

impl Shell {
    /// Runs one line as typed, without its line feed.
    pub fn run(&mut self, text: &str) -> Reply {
        let mut line = Line { screen: Vec::new(), reply: Reply::default(), meter: Meter::full() };
        if let Err(stop) = self.run_line(text, &mut line) {
            line.reply.refused = matches!(stop, Stop::Refused(_));
            if let Stop::Syntax(message) | Stop::Refused(message) = stop {
                if line.screen.last().is_some_and(|&byte| byte != b'\n') {
                    line.screen.push(b'\n');
                }
                line.screen.extend(format!("bash: {message}\n").bytes());
                self.status = 2;
            }
        }
        Reply { screen: screen::show(&line.screen), status: self.status, ..line.reply }
    }

    fn run_line(&mut self, text: &str, line: &mut Line) -> Done {
        if text.len() > MAX_LINE_BYTES {
            return Err(Stop::Refused(format!("a line may have at most {MAX_LINE_BYTES} bytes")));
        } else if text.contains(char::is_control) {
            return Err(unsupported("a control character in a line"));
        } else if !text.trim().is_empty() {
            self.remember(text);
        }
        for pipeline in parser::parse(text)? {
            let runs = match pipeline.when {
                When::Always => true,
                When::AfterSuccess => self.status == 0,
                When::AfterFailure => self.status != 0,
            };
            if runs && !line.reply.exit {
                self.status = self.run_pipeline(&pipeline.commands, line)?;
            }
        }
        Ok(())
    }

    fn run_pipeline(&mut self, commands: &[Command], line: &mut Line) -> Result<u8, Stop> {
        let mut input = Source::Keyboard;
        let mut status = 0;
        for (index, command) in commands.iter().enumerate() {
            // Each command of a longer pipeline has a subshell, whose session is then thrown away.
            let session = (commands.len() > 1).then(|| {
                (
                    self.folder.clone(),
                    self.previous_folder.clone(),
                    self.history.clone(),
                    self.forgotten,
                )
            });
            let output = if index + 1 < commands.len() { Sink::Pipe } else { Sink::Screen };
            let mut process = Process {
                shell: self,
                line,
                name: "bash".into(),
                status: 0,
                failure: 1,
                input,
                sinks: vec![output, Sink::Screen],
                output: 0,
                errors: 1,
                piped: Vec::new(),
                write_error: None,
                overflowed: false,
            };
            let done = process.run(command);
            (status, input) = (process.status, Source::Pipe(process.piped));
            if let Some(session) = session {
                (self.folder, self.previous_folder, self.history, self.forgotten) = session;
                line.reply.exit = false;
            }
            if !matches!(done, Err(Stop::Exit)) {
                done?;
            }
        }
        Ok(status)
    }
}

impl Process<'_> {
    fn run(&mut self, command: &Command) -> Done {
        let mut words = Vec::new();
        for word in &command.words {
            words.extend(self.shell.expand(word, &mut self.line.meter)?);
            if words.len() > MAX_WORDS {
                return Err(too_many_words());
            }
        }
        self.line.meter.charge(words.len(), Meter::VISIT)?;
        self.line.meter.charge(words.iter().map(String::len).sum(), Meter::BYTE)?;
        command.redirects.iter().try_for_each(|redirect| self.redirect(redirect))?;
        let Some((name, arguments)) = words.split_first() else { return Ok(()) };

        if let Err(Stop::Refused(why)) = commands::run(self, name, arguments) {
            return Err(Stop::Refused(format!("{name}: {why}")));
        }
        if let Some(errno) = self.write_error {
            self.fail(format!("write error: {errno}"));
        }
        if self.overflowed {
            return Err(Stop::Refused(format!(
                "{name}: more than {MAX_OUTPUT_BYTES} bytes of output"
            )));
        }
        if self.status == 0 {
            self.line.reply.commands.push(name.clone());
        }
        Ok(())
    }

    fn redirect(&mut self, redirect: &Redirect) -> Done {
        let (stream, sink) = match redirect {
            Redirect::Read(file) => {
                let typed = self.target(file)?;
                let tree = &self.shell.tree;
                return match self
                    .find(&typed)
                    .and_then(|path| tree.read(&path).map(|_| path.clone()))
                {
                    Ok(path) => {
                        self.input = Source::File(path);
                        Ok(())
                    }
                    Err(Errno::IsFolder) => Err(unsupported("reading a folder with <")),
                    Err(errno) => Err(self.fatal(format!("{typed}: {errno}"))),
                };
            }
            Redirect::Write { stream, file, append } => {
                let typed = self.target(file)?;
                let opened = self.shell.tree.open(&self.shell.folder, &typed, !append);
                let path = opened.map_err(|errno| self.fatal(format!("{typed}: {errno}")))?;
                self.sinks.push(Sink::File { path, offset: (!append).then_some(0) });
                (stream, self.sinks.len() - 1)
            }
            Redirect::Follow { stream, like: Stream::Output } => (stream, self.output),
            Redirect::Follow { stream, like: Stream::Errors } => (stream, self.errors),
        };
        match stream {
            Stream::Output => self.output = sink,
            Stream::Errors => self.errors = sink,
        }
        Ok(())
    }

    fn target(&mut self, file: &Word) -> Result<String, Stop> {
        match <[String; 1]>::try_from(self.shell.expand(file, &mut self.line.meter)?) {
            Ok([typed]) => Ok(typed),
            Err(_) => Err(self.fatal(format!("{}: ambiguous redirect", file.typed))),
        }
    }
}
