# Gin Ricky on PostgreSQL and Redis, at 127.0.0.1:8000. Settings go in .env: see docs/hosting.md.
# For a site with https of its own, use deploy/compose.yaml.
services:
  site:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgresql://ginricky:${POSTGRES_PASSWORD:?put a POSTGRES_PASSWORD in .env}@postgres/ginricky
      REDIS_URL: redis://redis/0
      PORT: 8000 # whatever .env says, since the line below names it
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["site:/data"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    restart: unless-stopped

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: ginricky
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=ginricky"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

volumes:
  site:
  postgres:
