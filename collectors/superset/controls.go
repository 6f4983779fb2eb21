package superset

import "strings"

// controls are the settings of one kind of chart that choose columns and metrics, each list separated by spaces. A chart
// keeps the settings of the kinds that it has been before, so only its own kind's count.
type controls struct {
	groups  string // Columns that it groups by.
	columns string // Columns that it shows row by row.
	metrics string
	sorts   string // Metrics and columns that only order or limit it.
}

const seriesLimit = "timeseries_limit_metric series_limit_metric"

var (
	rawTable = controls{columns: "all_columns", sorts: "order_by_cols"}
	// usualControls are tried on a kind that is not known, such as a plug-in.
	usualControls = controls{groups: "x_axis groupby columns series entity", columns: "all_columns", metrics: "metric metrics", sorts: seriesLimit}
)

// kindsOfChart has those that come with Superset, by viz_type.
var kindsOfChart = func() map[string]controls {
	all := map[string]controls{}
	for kinds, c := range map[string]controls{
		"echarts_area echarts_timeseries echarts_timeseries_bar echarts_timeseries_line echarts_timeseries_smooth echarts_timeseries_step": {
			groups: "x_axis groupby", metrics: "metrics", sorts: seriesLimit,
		},
		"echarts_timeseries_scatter": {groups: "x_axis groupby", metrics: "metrics size", sorts: seriesLimit},
		"mixed_timeseries":           {groups: "x_axis groupby groupby_b", metrics: "metrics metrics_b", sorts: seriesLimit + " timeseries_limit_metric_b"},

		"compare horizon line paired_ttest partition radar rose time_table": {groups: "groupby", metrics: "metrics", sorts: seriesLimit},

		"table ag-grid-table handlebars":             {groups: "groupby", metrics: "metrics percent_metrics", sorts: seriesLimit},
		"big_number_total bullet pop_kpi time_pivot": {metrics: "metric"},
		"funnel gauge_chart pie treemap_v2":          {groups: "groupby", metrics: "metric"},
		"heatmap_v2 waterfall":                       {groups: "x_axis groupby", metrics: "metric"},
		"bubble bubble_v2":                           {groups: "entity series", metrics: "x y size", sorts: "orderby"},
		"big_number":                                 {groups: "x_axis", metrics: "metric"},
		"box_plot":                                   {groups: "columns groupby", metrics: "metrics", sorts: seriesLimit},
		"cal_heatmap":                                {metrics: "metrics"},
		"chord":                                      {groups: "groupby columns", metrics: "metric"},
		"country_map":                                {groups: "entity", metrics: "metric"},
		"gantt_chart":                                {columns: "start_time end_time y_axis series tooltip_columns", metrics: "tooltip_metrics", sorts: "order_by_cols"},
		"graph_chart":                                {groups: "source target source_category target_category", metrics: "metric"},
		"histogram_v2":                               {columns: "column groupby"},
		"mapbox":                                     {groups: "groupby", columns: "all_columns_x all_columns_y mapbox_label point_radius"},
		"para":                                       {groups: "series", metrics: "metrics secondary_metric", sorts: seriesLimit},
		"pivot_table_v2":                             {groups: "groupbyRows groupbyColumns", metrics: "metrics", sorts: seriesLimit},
		"sankey_v2":                                  {groups: "source target", metrics: "metric"},
		"sunburst_v2":                                {groups: "columns", metrics: "metric secondary_metric"},
		"tree_chart":                                 {groups: "id parent name", metrics: "metric"},
		"word_cloud":                                 {groups: "series", metrics: "metric"},
		"world_map":                                  {groups: "entity", metrics: "metric secondary_metric"},
		"deck_arc":                                   {columns: "start_spatial end_spatial dimension js_columns tooltip_contents"},
		"deck_geojson":                               {columns: "geojson js_columns tooltip_contents"},
		"deck_multi":                                 {},
		"deck_path deck_polygon":                     {columns: "line_column dimension js_columns tooltip_contents", metrics: "metric point_radius_fixed"},
		"deck_scatter":                               {columns: "spatial dimension js_columns tooltip_contents", metrics: "point_radius_fixed"},
		"deck_contour deck_grid deck_heatmap deck_hex deck_screengrid": {columns: "spatial js_columns tooltip_contents", metrics: "size"},
	} {
		for kind := range strings.FieldsSeq(kinds) {
			all[kind] = c
		}
	}
	return all
}()

// controlsOf returns those that a chart's query is made from, and whether its kind is known.
func controlsOf(kind string, settings form) (controls, bool) {
	c, known := kindsOfChart[kind]
	switch mode := settings.text("query_mode"); {
	case !known:
		return usualControls, false
	case c == kindsOfChart["table"] && (mode == "raw" || mode != "aggregate" && len(settings.values("all_columns")) > 0):
		return rawTable, true
	default:
		return c, true
	}
}
