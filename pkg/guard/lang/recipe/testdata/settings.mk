HOST=db.example
dev_HOST = localhost
