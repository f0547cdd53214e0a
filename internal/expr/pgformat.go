package expr

import (
	"regexp"
	"strings"
)

// postgresParts holds the numbers in upper case, since their case means nothing. That of a name is how it is written.
var postgresParts = map[string]string{
	"YYYY": "Y", "YY": "y", "MM": "m", "DDD": "j", "DD": "d", "HH24": "H", "HH12": "I", "MI": "M", "SS": "S", "US": "f",
	"Month": "B", "Mon": "b", "Day": "A", "Dy": "a", "AM": "p", "PM": "p",
}

var postgresToken = regexp.MustCompile(`"([^"]*)"|(?i:(FM)?(YYYY|YY|MM|DDD|DD|HH24|HH12|MI|SS|US|Month|Mon|Day|Dy|AM|PM))|[A-Za-z]+?`)

// fromPostgres spells one of PostgreSQL's formats as strftime does. It refuses a letter that it would only copy.
func fromPostgres(format string) (spelled string, err error) {
	spelled = postgresToken.ReplaceAllStringFunc(format, func(token string) string {
		match := postgresToken.FindStringSubmatch(token)
		directive := postgresParts[match[3]]
		if number := postgresParts[strings.ToUpper(match[3])]; number != "p" && number != "" {
			directive = number
		}
		switch {
		case token[0] == '"':
			return match[1]
		case directive != "" && match[2] != "" && strings.Contains(unpaddedDirectives, directive):
			return "%-" + directive
		case directive != "":
			return "%" + directive
		case token != "T" && err == nil:
			err = faultf("the format %q has %s, which is not understood", format, token).
				suggest(`Use YYYY YY MM Mon Month DD DDD Dy Day HH24 HH12 AM MI SS US, with other words in "double quotes".`)
		}
		return token
	})
	return spelled, err
}
