//! Why a step did not hold.

use whittle_store::{Code, Error};

#[derive(Clone, Debug)]
pub(crate) enum Stop {
    /// Nothing in the app has this role, as far as the binder can tell.
    Unbound {
        role: String,
        why: String,
    },
    /// The app turned down what it was given.
    Refused(String),
    Unsure(String),
    Wrong(String),
}

pub(crate) type Went<T = ()> = Result<T, Stop>;

impl Stop {
    pub fn why(&self) -> &str {
        let (Self::Unbound { why, .. } | Self::Refused(why) | Self::Unsure(why) | Self::Wrong(why)) = self;
        why
    }

    /// Of two attempts, the one that says more about the app. The earlier wins a tie.
    pub fn or(self, later: Self) -> Self {
        let weight = |stop: &Self| match stop {
            Self::Unbound { .. } => 0,
            Self::Unsure(_) => 1,
            Self::Refused(_) => 2,
            Self::Wrong(_) => 3,
        };
        if weight(&later) > weight(&self) { later } else { self }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        match error.code {
            Code::AppFault | Code::Limit => Self::Wrong(format!("The app broke: {error}")),
            _ => Self::Refused(format!("The app refused: {error}")),
        }
    }
}

/// Tries each in turn until one holds. `none` is the answer if there is nothing better to say.
pub(crate) fn first<A, T>(
    attempts: impl IntoIterator<Item = A>,
    none: Stop,
    mut attempt: impl FnMut(A) -> Went<T>,
) -> Went<T> {
    let mut stop = none;
    for each in attempts {
        match attempt(each) {
            Ok(done) => return Ok(done),
            Err(later) => stop = stop.or(later),
        }
    }
    Err(stop)
}
