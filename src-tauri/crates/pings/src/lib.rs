//! Pings: telling the person that items wait, seldom and once.
