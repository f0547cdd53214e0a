package compile

import (
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

func (c *compiler) readEngines(top *kinds.Place) {
	settings := top.Settings.Get("engines")
	if settings.Shape() == model.Absent {
		return
	}
	place, ok := c.settingsOf("the section", "", model.Entry{Key: "engines", Value: settings, Line: settings.Line()})
	if !ok {
		return
	}
	if place.Validate("engines", kinds.EngineSettings); place.Failed() {
		return
	}
	if named := settings.Get("postgres").Get("connection"); named.Text() != "" {
		switch connection, err := c.connection(named.Text()); {
		case err != nil:
			place.FailWith("postgres", named, "", err)
		case connection != nil && connection.Driver != plan.Postgres:
			place.Fail("postgres", named, "bad-value", "the connection "+connection.ID+" is not to PostgreSQL", "Name one with driver: postgres.")
		default:
			c.Plan.Engines.Server = connection
		}
	}
	spark := settings.Get("spark")
	c.Plan.Engines.Master = c.fillValue(place, "spark", spark.Get("master"))
	c.Plan.Engines.Conf = map[string]string{}
	for _, entry := range spark.Get("conf").Entries() {
		c.Plan.Engines.Conf[entry.Key] = c.fillValue(place, "spark", entry.Value)
	}
}
