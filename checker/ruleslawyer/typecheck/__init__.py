"""From syntax trees to the model: includes, rulings, names and types."""
