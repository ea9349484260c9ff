package sim

import (
	"encoding/json"
	"net/http"
	"slices"
)

// flag is a feature flag without strategies: on or off in each environment.
type flag struct {
	name, project string
	enabledIn     []string
}

func (s *Server) createFlag(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Name string `json:"name"`
	}
	switch project := r.PathValue("project"); {
	case json.NewDecoder(r.Body).Decode(&request) != nil || request.Name == "":
		writeError(w, http.StatusBadRequest, "BadDataError", "A flag needs a name.")
	case !slices.Contains(s.projects, project):
		notFound(w, r)
	case s.flag(request.Name) != nil:
		writeError(w, http.StatusConflict, "NameExistsError", "A flag of that name exists.")
	default:
		s.flags = append(s.flags, &flag{name: request.Name, project: project})
		writeJSON(w, http.StatusCreated, object{"name": request.Name, "project": project})
	}
}

func (s *Server) enableFlag(w http.ResponseWriter, r *http.Request) {
	flag, environment := s.flag(r.PathValue("name")), r.PathValue("environment")
	if flag == nil || !s.hasEnvironment(environment) {
		notFound(w, r)
		return
	}
	flag.enabledIn = append(flag.enabledIn, environment)
}

func (s *Server) flag(name string) *flag {
	if i := slices.IndexFunc(s.flags, func(f *flag) bool { return f.name == name }); i >= 0 {
		return s.flags[i]
	}
	return nil
}

func (f *flag) visibleTo(token Token) bool {
	return slices.Contains(token.Projects, "*") || slices.Contains(token.Projects, f.project)
}

func (s *Server) clientFlags(token Token) object {
	features := []object{}
	for _, f := range s.flags {
		if f.visibleTo(token) {
			features = append(features, object{
				"name":       f.name,
				"project":    f.project,
				"enabled":    slices.Contains(f.enabledIn, token.Environment),
				"strategies": []object{{"name": "default"}},
			})
		}
	}
	return object{"version": 2, "features": features}
}

// frontendFlags lists only the flags that are on.
func (s *Server) frontendFlags(token Token) object {
	toggles := []object{}
	for _, f := range s.flags {
		if f.visibleTo(token) && slices.Contains(f.enabledIn, token.Environment) {
			toggles = append(toggles, object{"name": f.name, "enabled": true})
		}
	}
	return object{"toggles": toggles}
}
