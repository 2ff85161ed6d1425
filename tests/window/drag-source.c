// A window to drag from, which offers its arguments as a file manager or a browser does.
#include <gtk/gtk.h>

static void give(GtkWidget *window, GdkDragContext *drag, GtkSelectionData *data, guint info, guint time, char **uris) {
  gtk_selection_data_set_uris(data, uris);
}

int main(int count, char **arguments) {
  gtk_init(&count, &arguments);
  GtkWidget *window = gtk_window_new(GTK_WINDOW_TOPLEVEL), *handle = gtk_event_box_new();
  gtk_window_set_title(GTK_WINDOW(window), "Source");
  gtk_window_set_keep_above(GTK_WINDOW(window), TRUE);
  gtk_container_add(GTK_CONTAINER(window), handle);
  gtk_drag_source_set(handle, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets(handle);
  g_signal_connect(handle, "drag-data-get", G_CALLBACK(give), arguments + 1);
  gtk_widget_show_all(window);
  gtk_main();
}
