package file

import (
	"errors"
	"fmt"
	"io"
)

// readCSV gives out no dataset that a bad row may belong to, since that row's column would look dropped.
func (l *listing) readCSV(in io.Reader) error {
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	file, err := layout.Open(string(data))
	if err != nil {
		return err
	}
	s := sheet{byName: map[string]*table{}}
	for record := range file.Rows() {
		if err := l.ctx.Err(); err != nil {
			return err
		}
		r := newRow(record, file.Separator)
		if err := s.add(r); err != nil {
			l.badLine(r.Line, s.blame(r), err)
		}
	}
	for _, t := range s.tables {
		switch doubt := s.doubt(t); {
		case t.faulty:
		case doubt > 0:
			l.out.Unreadable(t.name, fmt.Errorf("it stays as it was, as the bad row on line %d may be one of its columns", doubt))
		default:
			if err := l.found(t.dataset()); err != nil {
				return err
			}
		}
	}
	return nil
}

// sheet sorts rows into tables.
type sheet struct {
	tables []*table
	// byName has them under the key of their rows.
	byName map[string]*table
	// last is the table of the last row that had one.
	last *table
	// scattered is whether any table's rows have another's between them.
	scattered bool
	// stray is the line of the latest row that may belong to any table, and strayIsLast whether no good row has followed it.
	stray       int
	strayIsLast bool
}

func (s *sheet) add(r row) error {
	name := r.dataset()
	switch {
	case r.Damage != nil:
		return r.Damage
	case r.Get(fieldColumn) == "":
		return errors.New("the row names no column")
	case name == "":
		return errors.New("the row names no table: repeat it on every row, without merged cells")
	}
	t := s.byName[r.key()]
	if t == nil {
		t = newTable(name)
		s.byName[r.key()], s.tables = t, append(s.tables, t)
	} else if t != s.last {
		s.scattered = true
	}
	if s.strayIsLast {
		t.besideStray, s.strayIsLast = s.stray, false
	}
	s.last = t
	return t.add(r)
}

// blame holds back what a bad row may belong to, and returns its dataset if that is certain.
func (s *sheet) blame(r row) string {
	if r.Damage == nil && r.Get(fieldColumn) == "" {
		// A note or a total takes no column from any table.
		return ""
	}
	if t := s.byName[r.key()]; t != nil && r.dataset() != "" && (r.Damage == nil || r.Get(fieldColumn) != "" && !r.Swallows) {
		t.faulty = true
		if r.dataset() != t.name {
			// The catalog may hold either spelling.
			return ""
		}
		return t.name
	}
	s.stray, s.strayIsLast = r.Line, true
	if s.last != nil {
		s.last.besideStray = r.Line
	}
	return ""
}

// doubt returns the line of a bad row that may be one of the table's, or 0. Where the rows of
// each table are together, only the tables on either side of a row can have lost it.
func (s *sheet) doubt(t *table) int {
	if s.scattered {
		return s.stray
	}
	return t.besideStray
}
