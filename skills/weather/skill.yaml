skills:
  - name: query_weather
    description: >-
      Temperature, rain and wind, now and up to three days ahead. Use it for
      forecasts. Not for air quality or past weather.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [weather, rain, temperature, forecast, 天气, 下雨, 气温]
    parameters:
      location: { type: string, required: true, description: A city or district }
      days: { type: integer, minimum: 1, maximum: 3, default: 1, description: Days to forecast }
    returns:
      type: object
      required: [condition, celsius]
      properties:
        condition: { type: string }
        celsius: { type: number }
    fallback: The weather service is unavailable.

  - name: air_quality
    description: >-
      Air pollution now: AQI and PM2.5. Use it for smog and whether the air is
      safe. Not for temperature or rain.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [air quality, aqi, pm2.5, smog, pollution, 空气, 雾霾]
    parameters:
      location: { type: string, required: true, description: A city or district }
    returns:
      type: object
      required: [aqi, pm25]
      properties:
        aqi: { type: integer }
        pm25: { type: number }
    fallback: The air quality service is unavailable.
