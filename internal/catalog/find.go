package catalog

import "context"

// Find asks a store's read of many ids for one. It fails with NotFound if that leaves it out.
func Find[K IDKind, V any](ctx context.Context, tenant Tenant, id ID[K], read func(context.Context, Tenant, []ID[K]) (map[ID[K]]V, error)) (V, error) {
	all, err := read(ctx, tenant, []ID[K]{id})
	value, found := all[id]
	if err == nil && !found {
		err = NotFound("%s does not exist", id)
	}
	return value, err
}
