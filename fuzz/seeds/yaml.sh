cp "$here"/seeds/*.yaml .
