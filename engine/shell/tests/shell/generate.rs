//! Seeded command lines. Real tools run them too, so none can name anything outside the folder that
//! it starts in: no path is absolute but a redirection to `/dev/null`, `..` only undoes the name
//! before it, and random text has no slash or dot in it where it could be a path.

use rand_pcg::{
    Pcg64,
    rand_core::{Rng, SeedableRng},
};

const FILES: &str = "a.txt b.txt nums list.csv empty code.b64 .hidden my\\ file docs/a.txt";
const PATHS: &str = "a.txt b.txt nums empty docs docs/ docs/old docs-2 void void/ new new/ new/deep \
    a.txt/ a.txt/x ./a.txt docs/../nums docs/a.txt docs/old/Z.log docs/. . '' *.txt d* docs/* */ \
    ?.txt */*.txt [a-c]* .h* zz* my\\ file \"docs/it's\" docs-2/docs";

pub struct Generator(Pcg64);

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64::seed_from_u64(seed))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    /// One of the words of `choices`, in which `\ ` is a space within a word.
    fn pick(&mut self, choices: &str) -> String {
        let choices = choices.replace("\\ ", "\0");
        let choices: Vec<_> = choices.split(' ').collect();
        choices[self.below(choices.len())].replace('\0', "\\ ")
    }

    fn some(&mut self, choices: &str, least: usize, most: usize, between: &str) -> String {
        let count = least + self.below(most - least + 1);
        (0..count).map(|_| self.pick(choices)).collect::<Vec<_>>().join(between).replace('␣', " ")
    }

    fn words(&mut self, choices: &str, least: usize, most: usize) -> String {
        self.some(choices, least, most, " ")
    }

    /// A command that reads files, or else its input.
    fn filter(&mut self) -> String {
        match self.below(10) {
            0 => format!("cat {}", self.words("-n", 0, 1)),
            1 => format!("head {}", self.words("-n2 -n␣0 -n␣-2 -c␣7 -c␣-3 -q -v --lines=1", 0, 2)),
            2 => format!("tail {}", self.words("-n2 -n␣0 -n␣+2 -n␣+0 -c␣7 -c␣+3 -q -v", 0, 2)),
            3 => format!("wc {}", self.words("-l -w -c -m", 0, 2)),
            4 | 5 => format!(
                "sort {}",
                self.words("-n -r -u -f -s -k2 -k2,2 -k1,1r -k2n -k3 -t, -t␣e", 0, 4)
            ),
            6 => format!("base64 {}", self.words("-d -di -w0 -w␣8", 0, 1)),
            _ => {
                let options = self.words(
                    "-i -v -n -c -l -L -o -w -x -E -E -F -h -H -s -q -m1 -A1 -B1 -C2",
                    0,
                    3,
                );
                let atoms = r"a p e apple ␣ 1 . . * * ^ $ [a-c] [^a] [[:digit:]] \. + ? | \| \+ (a|ap) \(p\) {2} \{1,2\} \< \> \w B";
                format!("grep {options} '{}'", self.some(atoms, 1, 3, ""))
            }
        }
    }

    fn stage(&mut self) -> String {
        let sets = r"a e p a-f A-Z a-z 0-9 \n ␣ - , [:upper:] [:lower:] [:digit:] x";
        match self.below(6) {
            0 => format!(
                "tr {} '{}' '{}'",
                self.words("-s -c -ds", 0, 1),
                self.some(sets, 1, 2, ""),
                self.some(sets, 1, 2, "")
            ),
            1 => format!("tr {} '{}'", self.words("-d -s -cd", 1, 1), self.some(sets, 1, 3, "")),
            2 => format!("uniq {}", self.words("-c -d -u -i", 0, 2)),
            _ => self.filter(),
        }
    }

    fn redirected(&mut self, command: String) -> String {
        let redirects = ">out >>a.txt >nums 2>err 2>&1 >&2 2>/dev/null >/dev/null &>out >docs >new/x <b.txt <nope";
        let most = if self.below(3) == 0 { 2 } else { 0 };
        format!("{command} {}", self.words(redirects, 0, most))
    }

    fn command(&mut self) -> String {
        let command = match self.below(14) {
            0 => format!(
                "ls {} {}",
                self.words("-a -A -F -R -d -1 -ar -p", 0, 2),
                self.words(PATHS, 0, 3)
            ),
            1 => format!("cp {} {}", self.words("-n -v", 0, 1), self.words(PATHS, 2, 3)),
            2 => format!("cp {} {}", self.words("-R -Rn", 1, 1), self.words(PATHS, 2, 3)),
            3 | 4 => format!("mv {} {}", self.words("-n -v -f", 0, 1), self.words(PATHS, 2, 3)),
            5 => format!(
                "{} {}",
                self.words("rm rm␣-R rm␣-f rm␣-v rm␣-Rf rmdir", 1, 1),
                self.words(PATHS, 1, 2)
            ),
            6 => format!(
                "{} {}",
                self.words("mkdir mkdir␣-p mkdir␣-pv touch", 1, 1),
                self.words(PATHS, 1, 2)
            ),
            7 => return format!("cd {} && pwd", self.words(PATHS, 0, 1)),
            8 => {
                let tests = "-name␣'*.txt' -name␣'[a-d]*' -iname␣'z*' -type␣f -type␣d -empty !␣-name␣'.*' \
                    -path␣'*/old*' -maxdepth␣1 -mindepth␣2 -empty␣-o␣-name␣docs -print";
                return format!(
                    "find {} {} | sort",
                    self.words(PATHS, 0, 2),
                    self.words(tests, 0, 2)
                );
            }
            9 | 10 => format!("{} {}", self.filter(), self.words(PATHS, 1, 3)),
            _ => {
                // Only the last may be redirected: a real pipeline's commands run at once, and race.
                let last = self.stage();
                let middle =
                    if self.below(2) == 0 { format!("| {}", self.stage()) } else { String::new() };
                let output = self.words(">out >>out 2>&1", 0, 1);
                return format!("cat {} {middle} | {last} {output}", self.words(FILES, 1, 2));
            }
        };
        self.redirected(command)
    }

    pub fn line(&mut self) -> String {
        if self.below(6) == 0 {
            let pieces = r#"a n ␣ ␣ ␣ '␣*' "␣*" '' "" \* \␣ \\ \" \' * ? [ ] [a-e] [!a] ~ $? "$?" "\a" $ # = - { } ! ; && || > 2"#;
            return format!("echo {}", self.some(pieces, 1, 7, ""));
        }
        let mut line = self.command();
        for _ in 0..self.below(2) {
            line = format!("{line} {} {}", self.words("; && || ;␣echo␣$?;", 1, 1), self.command());
        }
        line
    }
}
