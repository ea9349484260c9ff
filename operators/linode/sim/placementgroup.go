package sim

import "cmp"

// PlacementGroup spreads its members over hosts.
type PlacementGroup struct {
	ID      int      `json:"id"`
	Label   string   `json:"label"`
	Region  string   `json:"region"`
	Type    string   `json:"placement_group_type"`
	Policy  string   `json:"placement_group_policy"`
	Members []Member `json:"members"`
}

// Member is an instance in a placement group.
type Member struct {
	LinodeID int `json:"linode_id"`
}

// PlacementGroups returns the account's placement groups, oldest first.
func (a *Account) PlacementGroups() []PlacementGroup {
	defer a.lock()()
	return a.groups()
}

func (a *Account) groups() []PlacementGroup {
	var all []PlacementGroup
	for _, g := range a.placementGroups.sorted() {
		all = append(all, a.withMembers(*g))
	}
	return all
}

func (a *Account) withMembers(g PlacementGroup) PlacementGroup {
	g.Members = []Member{}
	for _, i := range a.instances.sorted() {
		if i.PlacementGroupID == g.ID {
			g.Members = append(g.Members, Member{i.ID})
		}
	}
	return g
}

func (a *Account) checkPlacement(region string, id int) error {
	switch g := a.placementGroups[id]; {
	case id == 0:
		return nil
	case g == nil || g.Region != region:
		return invalid("placement_group.id", "Placement group not found in this region")
	case len(a.withMembers(*g).Members) >= groupSize:
		return invalid("placement_group.id", "Placement group is at full capacity")
	}
	return nil
}

func (a *Account) listGroups(r *request) (any, error) {
	return page(r, a.groups(), "id", "label", "region")
}

func (a *Account) getGroup(g *PlacementGroup, _ *request) (any, error) { return a.withMembers(*g), nil }

func (a *Account) createGroup(r *request) (any, error) {
	var g PlacementGroup
	if err := r.decode(&g); err != nil {
		return nil, err
	}
	if g.Type != "anti_affinity:local" {
		return nil, invalid("placement_group_type", "Must be anti_affinity:local")
	}
	if g.Policy != "strict" && g.Policy != "flexible" {
		return nil, invalid("placement_group_policy", "Must be one of strict, flexible")
	}
	taken := a.placementGroups.has(func(other *PlacementGroup) bool { return other.Label == g.Label })
	if err := cmp.Or(checkRegion(g.Region, "Placement Group"), checkLabel(g.Label, plainLabel, 1, 64, taken)); err != nil {
		return nil, err
	}
	g.ID = a.newID()
	a.placementGroups[g.ID] = &g
	return a.withMembers(g), nil
}

func (a *Account) deleteGroup(g *PlacementGroup, _ *request) (any, error) {
	if len(a.withMembers(*g).Members) > 0 {
		return nil, invalid("", "A placement group must be empty to be deleted")
	}
	delete(a.placementGroups, g.ID)
	return nil, nil
}
