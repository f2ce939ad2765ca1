"""The pages of a club night: the secretary's desk, the tables, the referee and the hall's screen."""

from ukarec.web.night import desk, hall, organiser, paper_cards, printing, referee, setting_up, table

for part in (setting_up, organiser, paper_cards, printing):
    desk.blueprint.register_blueprint(part.blueprint)
BLUEPRINTS = (desk.blueprint, table.blueprint, referee.blueprint, hall.blueprint)
