//! What the stand-ins of an experiment offer.

use whittle_api::commands::*;
use whittle_lab::stand_in::{StandInDetail, StandInOffer};
use whittle_store::Result;

use super::Session;

impl StandInCommands for Session<'_> {
    fn stand_ins(&self, ListStandIns { experiment }: ListStandIns) -> Result<Vec<StandInOffer>> {
        self.host.lab.stand_in_offers(experiment)
    }

    fn stand_in(&self, GetStandIn { experiment, stand_in }: GetStandIn) -> Result<StandInDetail> {
        self.host.lab.stand_in_detail(experiment, stand_in)
    }

    fn stand_in_fixture(&self, StartFixture { experiment, stand_in, tool }: StartFixture) -> Result<String> {
        self.host.lab.start_fixture(experiment, &stand_in, &tool)
    }

    fn stand_in_save_tools(&self, SaveToolList { experiment, stand_in }: SaveToolList) -> Result<String> {
        self.host.lab.save_tool_list(experiment, &stand_in)
    }
}
