//! The scripts that the steps `Lesson` and `News` play, built from courses and news items.

use std::cmp::Ordering;

use tickwright_core::Problem;

use super::{
    Address, Branch, Condition, Course, LESSONS_ATTENDED, LESSONS_PASSED, LESSONS_SKIPPED, Number,
    Op, Piece, STORY, Text, compile::Compiler, script::OPTIONS_MAX, source,
};
use crate::calendar::{Hours, Moment, WEEKDAYS};

impl Compiler<'_, '_> {
    pub(super) fn course(&mut self, position: usize) -> Course {
        let (course, path) = (&self.source.courses[position], format!("courses.{position}"));
        let hours = course.hours.as_deref().map_or(Ok(Hours::ALL_DAY), Hours::parse);
        let hours = self.checked(&format!("{path}.hours"), hours.map_err(Problem::new));
        let hours = hours.unwrap_or(Hours::ALL_DAY);
        let mistakes = [
            (hours.from < hours.until, "hours", "a course must end on the day that it begins"),
            (!course.weekdays.is_empty(), "weekdays", "a course needs a weekday"),
            (!course.lessons.is_empty(), "lessons", "a course needs a lesson"),
        ];
        for (holds, field, message) in mistakes {
            self.require(holds, &format!("{path}.{field}"), message);
        }
        let mut weekdays = [false; 7];
        course.weekdays.iter().for_each(|&day| weekdays[day as usize] = true);
        let settled = self.names.counter(format!("course:{}", course.subject));
        let skipped = self.routine(settled, |compiler| {
            compiler.emit(Op::Add(LESSONS_SKIPPED, 1));
            compiler.steps(&format!("{path}.skipped"), &course.skipped);
        });
        let when = self.condition(&format!("{path}.when"), course.when.as_ref());
        let is_circular = when.asks_for_lessons();
        self.require(
            !is_circular,
            &format!("{path}.when"),
            "a course cannot depend on `lesson_due`",
        );
        Course { subject: course.subject.clone(), settled, weekdays, hours, when, skipped }
    }

    pub(super) fn lesson_script(&mut self, courses: &[Course]) -> Address {
        let start = self.here();
        for (position, (course, written)) in courses.iter().zip(&self.source.courses).enumerate() {
            let taught = self.names.counter(format!("taught:{}", course.subject));
            self.owner = course.settled;
            self.only_if(Condition::LessonDue(Some(position)), |compiler| {
                compiler.emit(Op::Date(course.settled));
                compiler.emit(Op::Add(LESSONS_ATTENDED, 1));
                let rotate = compiler.reserve();
                let starts = compiler.arms(written.lessons.len(), |compiler, number| {
                    compiler.emit(Op::Add(taught, 1));
                    compiler.lesson(&format!("courses.{position}"), written, number);
                });
                compiler.fill(rotate, Op::Rotate(taught, starts));
                compiler.emit(Op::Return);
            });
        }
        let timetable: String = courses.iter().map(timetable_line).collect();
        let line = Text::plain(format!("There is no lesson now.{timetable}"));
        self.routine(STORY, |compiler| compiler.say("", line));
        start
    }

    fn lesson(&mut self, course_path: &str, course: &source::Course, number: usize) {
        let (lesson, path) = (&course.lessons[number], format!("{course_path}.lessons.{number}"));
        let teacher = course.teacher.as_ref().unwrap_or(&course.subject);
        let (count, correct) = (lesson.answers.len(), usize::from(lesson.correct));
        let fits = (2..=OPTIONS_MAX).contains(&count);
        self.require(fits, &format!("{path}.answers"), "a question has 2 to 9 answers");
        let numbering = format!("`correct` counts the answers from 1 to {count}");
        self.require((1..=count).contains(&correct), &format!("{path}.correct"), &numbering);
        for (position, line) in lesson.text.iter().enumerate() {
            let line = self.text(&format!("{path}.text.{position}"), line);
            self.say(teacher, line);
        }
        let ask = self.reserve();
        let answer = lesson.answers.get(correct.wrapping_sub(1)).map_or("", String::as_str);
        let verdicts = self.arms(2, |compiler, arm| {
            let (verdict, field, own, shared) = if arm == 0 {
                compiler.emit(Op::Add(LESSONS_PASSED, 1));
                ("Correct.".to_owned(), "right", &lesson.right, &course.right)
            } else {
                (format!("No. The answer is: {answer}"), "wrong", &lesson.wrong, &course.wrong)
            };
            let line = format!("{verdict}\n{}", lesson.explanation);
            let line = compiler.text(&format!("{path}.explanation"), line.trim_end());
            compiler.say(teacher, line);
            compiler.steps(&format!("{path}.{field}"), own);
            // Its mistakes are the same in every lesson.
            let was_muted = std::mem::replace(&mut compiler.muted, number > 0);
            compiler.steps(&format!("{course_path}.{field}"), shared);
            compiler.muted = was_muted;
        });
        let options = lesson.answers.iter().enumerate().map(|(position, answer)| {
            let address = verdicts[usize::from(position + 1 != correct)];
            let text = self.text(&format!("{path}.answers.{position}"), answer);
            (text, Branch { when: Condition::ALWAYS, address })
        });
        let options = options.collect();
        let question = self.text(&format!("{path}.question"), &lesson.question);
        self.fill(
            ask,
            Op::Ask { speaker: Text::plain(teacher), question, options, end: self.here() },
        );
    }

    pub(super) fn news_script(&mut self) -> Address {
        const SPEAKER: &str = "TV";
        let (mut dated, mut fillers) = (Vec::new(), Vec::new());
        for (position, item) in self.source.news.iter().enumerate() {
            let when = self.condition(&format!("news.{position}.when"), item.when.as_ref());
            let line = self.text(&format!("news.{position}.text"), &item.text);
            match item.day {
                Some(day) => {
                    let today =
                        Condition::Compare(Number::Day, Ordering::is_eq, Number::Fixed(day.into()));
                    dated.push((Condition::All(vec![today, when]), line));
                }
                None => fillers.push((when, line)),
            }
        }
        let quiet_day = Condition::Any(dated.iter().map(|(when, _)| when.clone()).collect()).not();
        self.routine(STORY, |compiler| {
            for (when, line) in dated {
                compiler.only_if(when, |compiler| compiler.say(SPEAKER, line));
            }
            compiler.only_if(quiet_day, |compiler| {
                let pick = compiler.reserve();
                let starts = compiler.arms(fillers.len() + 1, |compiler, arm| {
                    let line = fillers.get(arm).map(|(_, line)| line.clone());
                    compiler.say(SPEAKER, line.unwrap_or(Text::plain("There is no news today.")));
                });
                let branches = fillers.iter().zip(&starts);
                let branches =
                    branches.map(|((when, _), &address)| Branch { when: when.clone(), address });
                compiler.fill(pick, Op::Pick(branches.collect(), starts[fillers.len()]));
            });
            if compiler.source.calendar.days > 0 {
                let words = Piece::Words("Days left, counting today: ".to_owned());
                compiler.say("", Text(vec![words, Piece::Number(Number::DaysLeft)]));
            }
        })
    }
}

fn timetable_line(course: &Course) -> String {
    let days = WEEKDAYS.iter().zip(course.weekdays).filter(|(_, is_held)| *is_held);
    let days: Vec<&str> = days.map(|(name, _)| *name).collect();
    let [from, until] =
        [course.hours.from, course.hours.until].map(|minute| Moment { day: 1, minute });
    format!("\n{}: {}, {from}-{until}", course.subject, days.join(" and "))
}
