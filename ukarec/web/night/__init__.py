"""The pages of a club night: the secretary's desk, the tables, the referee and the hall's screen."""

from ukarec.web.night import desk, hall, referee, table

BLUEPRINTS = (desk.blueprint, table.blueprint, referee.blueprint, hall.blueprint)
