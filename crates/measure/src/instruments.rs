//! Chooses the instruments of a command, from those that the user named and those that work here.

use anyhow::{Result, bail};
use patternbench_results::Instrument;
use patternbench_text::UserError;

use crate::callgrind::{NoValgrind, valgrind_version};

/// What becomes of an instrument that cannot be used. One that the user named is always an error.
#[derive(Clone, Copy)]
pub enum IfUnavailable {
    Fail,
    /// It is left out if its tool is not installed. A tool that is installed and broken is an
    /// error.
    LeaveOutIfNotInstalled,
    LeaveOut,
}

#[derive(Default)]
pub struct InstrumentChoice {
    pub used: Vec<Instrument>,
    pub unavailable: Vec<UnavailableInstrument>,
}

pub struct UnavailableInstrument {
    pub instrument: Instrument,
    pub reason: String,
}

/// Takes the instruments that were `named`, or all that are `possible` if none was.
///
/// `supports` fails, with the cause, for an instrument that cannot be used.
pub fn choose_instruments(
    possible: &[Instrument],
    named: &[Instrument],
    if_unavailable: IfUnavailable,
    supports: impl Fn(Instrument) -> Result<()>,
) -> Result<InstrumentChoice> {
    let mut choice = InstrumentChoice::default();
    for &instrument in possible {
        let is_named = named.contains(&instrument);
        if !is_named && !named.is_empty() {
            continue;
        }
        let Err(error) = supports(instrument) else {
            choice.used.push(instrument);
            continue;
        };
        let may_leave_out = match if_unavailable {
            IfUnavailable::Fail => false,
            IfUnavailable::LeaveOutIfNotInstalled => error.is::<NoValgrind>(),
            IfUnavailable::LeaveOut => true,
        };
        if is_named || !may_leave_out {
            bail!(UserError::new(
                format!("{error:#}"),
                how_to_do_without(instrument)
            ));
        }
        choice.unavailable.push(UnavailableInstrument {
            instrument,
            reason: error.to_string(),
        });
    }
    Ok(choice)
}

fn how_to_do_without(instrument: Instrument) -> String {
    let another = match instrument {
        Instrument::Allocations => Instrument::Time,
        Instrument::Time | Instrument::Instructions => Instrument::Allocations,
    };
    format!("to do without {instrument}, name only other metrics, as in --metrics {another}")
}

/// Fails unless this machine has the tools for `instrument`. It can be asked before anything is
/// built.
pub fn machine_supports(instrument: Instrument) -> Result<()> {
    if instrument == Instrument::Instructions {
        valgrind_version()?;
    }
    Ok(())
}
