package framework

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
	"github.com/headwater-catalog/headwater/internal/mistakes"
	"github.com/headwater-catalog/headwater/internal/yamlfile"
)

// Limits on a framework.
const (
	MaxFileBytes = 1 << 20
	MaxLevels    = 10
	MaxControls  = 500

	maxTitle = 200 // Characters.
	maxProse = 2000

	defaultValidDays = 365
	maxValidDays     = 1096
)

// A counted repeat of these classes would take a megabyte in every process.
var keyPattern = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

const maxKeyRunes = 40

// Parse reads a framework's file. Its error names the line of each mistake.
func Parse(file string) (*Framework, error) {
	var found mistakes.List
	root, err := yamlfile.Open(file, MaxFileBytes, &found)
	if err == nil {
		// What is no YAML would otherwise also lack every key.
		err = found.Err("loaded")
	}
	if err != nil {
		return nil, err
	}
	p := parser{Framework: &Framework{File: file}, domains: map[string]int{}, controls: map[string]int{}, asked: map[int]bool{}}
	p.framework(root)
	if err := found.Err("loaded"); err != nil {
		return nil, err
	}
	return p.Framework, nil
}

type parser struct {
	*Framework

	domains, controls map[string]int // The line of each key.
	asked             map[int]bool   // The levels that have a control.
}

func (p *parser) framework(root yamlfile.Node) {
	keys := root.Mapping("name", "title", "description", "levels", "domains")
	p.Name = key(keys["name"], "name", Name, map[string]int{})
	p.Title, p.Description = required(keys["title"], "title", maxTitle), text(keys["description"], "description", maxProse)

	levels := keys["levels"].Items()
	if len(levels) < 1 || len(levels) > MaxLevels {
		keys["levels"].Fail("levels must list from 1 to %d levels, the lowest first", MaxLevels)
		return
	}
	for i, level := range levels {
		p.Levels = append(p.Levels, readLevel(level, i+1))
	}
	for _, domain := range keys["domains"].Items() {
		p.Domains = append(p.Domains, p.domain(domain))
	}
	if len(p.Domains) == 0 {
		keys["domains"].Fail("domains must list at least one domain")
		return
	}
	for i, level := range levels {
		if i > 0 && !p.asked[i+1] {
			level.Fail("level %d has no control, so a team would get it for nothing", i+1)
		}
	}
}

// readLevel takes a level that is only a title, too.
func readLevel(n yamlfile.Node, number int) Level {
	if !n.IsMapping() {
		return Level{Number: number, Title: required(n, "a level's title", maxTitle)}
	}
	keys := n.Mapping("title", "description")
	return Level{number, required(keys["title"], "title", maxTitle), text(keys["description"], "description", maxProse)}
}

func (p *parser) domain(n yamlfile.Node) Domain {
	keys := n.Mapping("key", "title", "controls")
	d := Domain{Key: key(keys["key"], "key", Name, p.domains), Title: required(keys["title"], "title", maxTitle)}
	for _, control := range keys["controls"].Items() {
		if len(p.controls) == MaxControls {
			control.Fail("a framework can have at most %d controls", MaxControls)
			break
		}
		d.Controls = append(d.Controls, p.control(control))
	}
	if len(keys["controls"].Items()) == 0 {
		keys["controls"].Fail("controls must list at least one control")
	}
	return d
}

func (p *parser) control(n yamlfile.Node) Control {
	keys := n.Mapping("key", "level", "title", "guidance", "measure", "atLeast", "atMost", "validDays")
	c := Control{
		Key: key(keys["key"], "key", Key, p.controls), Level: number(keys["level"], "level", "", 1, len(p.Levels)),
		Title: required(keys["title"], "title", maxTitle), Guidance: required(keys["guidance"], "guidance", maxProse), ValidDays: defaultValidDays,
	}
	p.asked[c.Level] = true
	if days := keys["validDays"]; days.IsSet() {
		c.ValidDays = number(days, "validDays", "", 1, maxValidDays)
	}
	name, least, most := strings.TrimSpace(keys["measure"].Text()), keys["atLeast"], keys["atMost"]
	switch m := measure.Named(strings.ReplaceAll(name, "_", "-")); {
	case name == "" && (least.IsSet() || most.IsSet()):
		n.Fail("the control has a threshold, but no measure")
	case name == "":
	case m == nil:
		keys["measure"].Fail("there is no measure named %.40q: `headwater maturity measures` lists them", name)
	case least.IsSet() == most.IsSet():
		keys["measure"].Fail("a measure takes one threshold: atLeast, the percentage that must pass, or atMost, how many may fall short")
	case least.IsSet():
		// Without the sign, 1 might be one dataset, one percent or all.
		c.MeasureName, c.AtLeast = m.Name, new(number(least, "atLeast", "%", 1, 100))
	default:
		c.MeasureName, c.AtMost = m.Name, new(number(most, "atMost", "", 0, 1_000_000))
	}
	return c
}

// key reads a name that no earlier line has.
func key(n yamlfile.Node, what string, normalize func(string) string, lines map[string]int) string {
	name := normalize(n.Text())
	switch {
	case !keyPattern.MatchString(name), utf8.RuneCountInString(name) > maxKeyRunes:
		n.Fail("%s must be given, as 1 to %d letters, digits, dots, hyphens and underscores", what, maxKeyRunes)
	case lines[name] > 0:
		n.Fail("line %d already has the %s %s", lines[name], what, name)
	default:
		lines[name] = n.Line
	}
	return name
}

func number(n yamlfile.Node, what, unit string, least, most int) int {
	digits, hasUnit := strings.CutSuffix(strings.TrimSpace(n.Text()), unit)
	value, err := strconv.Atoi(strings.TrimSpace(digits))
	if err != nil || !hasUnit || value < least || value > most {
		n.Fail("%s must be a whole number from %d%s to %d%[3]s", what, least, unit, most)
	}
	return value
}

func required(n yamlfile.Node, what string, limit int) Text {
	t := text(n, what, limit)
	if t.En == "" {
		n.Fail("%s is missing", what)
	}
	return t
}

// text reads one text, or one for each language. A lone translation serves for both.
func text(n yamlfile.Node, what string, limit int) Text {
	read := func(n yamlfile.Node) string {
		value := strings.TrimSpace(n.Text())
		if err := catalog.CheckStorable(what, value); err != nil {
			n.Fail("%v", err)
		} else if utf8.RuneCountInString(value) > limit {
			n.Fail("%s has more than the limit of %d characters", what, limit)
		}
		return value
	}
	if !n.IsMapping() {
		return Text{En: read(n)}
	}
	keys := n.Mapping("en", "zh")
	t := Text{read(keys["en"]), read(keys["zh"])}
	if t.En == "" {
		return Text{En: t.Chinese}
	}
	return t
}
