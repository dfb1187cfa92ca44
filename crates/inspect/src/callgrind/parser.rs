//! Parses the text of a file that callgrind wrote.
//!
//! A line with an equals sign says where the costs after it arise. A line of numbers is one cost:
//!
//! ```text
//! ob=/game/bench     the program or shared library
//! fl=src/gun.rs      the source file of the next function
//! fn=fire            the function
//! 17 10              line 17 executed 10 instructions
//! fi=src/queue.rs    the source file of inlined code (also written `fe`)
//! 0x55d0 4 20        a cost that starts with its address
//! cfn=malloc         the function that the next call goes to
//! calls=3 0          it was called 3 times...
//! 4 90               ...from line 4, and those calls led to 90 instructions
//! ```

use std::sync::Arc;

use anyhow::Result;

use super::{Call, Cost, Dump};

pub fn parse(text: &str) -> Result<Dump> {
    let mut parser = Parser::default();
    for line in text.lines() {
        if let Some((key, value)) = line.split_once('=') {
            parser.read_setting(key, value)?;
        } else if line.starts_with(|first: char| first.is_ascii_digit()) {
            parser.read_cost(line)?;
        }
    }
    Ok(parser.dump)
}

#[derive(Default)]
struct Parser<'a> {
    dump: Dump,
    /// The object, function and file that the next cost belongs to.
    place: Cost,
    /// The file that a function starts in, before any inlined code.
    file_of_function: Arc<str>,
    callee: &'a str,
    /// This is set if the next cost is that of some calls.
    call_count: Option<u64>,
}

impl<'a> Parser<'a> {
    fn read_setting(&mut self, key: &str, value: &'a str) -> Result<()> {
        match key {
            "ob" => self.place.object = value.into(),
            "fl" => {
                self.file_of_function = value.into();
                self.place.file = self.file_of_function.clone();
            }
            "fi" | "fe" => self.place.file = value.into(),
            "fn" => {
                self.place.function = without_recursion_level(value).into();
                self.place.file = self.file_of_function.clone();
            }
            "cfn" => self.callee = value,
            "calls" => {
                let count = value
                    .split_once(' ')
                    .map_or(value, |(count, _position)| count);
                self.call_count = Some(count.parse()?);
            }
            _ => {}
        }
        Ok(())
    }

    fn read_cost(&mut self, line: &str) -> Result<()> {
        let mut cost = self.place.clone();
        let mut words = line.split_whitespace().peekable();
        if let Some(address) = words.next_if(|word| word.starts_with("0x")) {
            cost.address = u64::from_str_radix(&address["0x".len()..], 16)?;
        }
        let _line_number = words.next();
        if let Some(instructions) = words.next() {
            cost.instructions = instructions.parse()?;
        }

        if let Some(count) = self.call_count.take() {
            let callee = without_recursion_level(self.callee);
            self.dump.calls.push(Call {
                from: cost,
                to: callee.into(),
                count,
            });
        } else {
            self.dump.costs.push(cost);
        }
        Ok(())
    }
}

/// callgrind marks a level of recursion with a suffix such as `'2`.
fn without_recursion_level(function: &str) -> &str {
    match function.rsplit_once('\'') {
        Some((name, level)) if level.parse::<u32>().is_ok() => name,
        _ => function,
    }
}
