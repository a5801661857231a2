cp "$here"/seeds/*.txt .
