"""Grid tactics: two teams take turns on a grid."""
